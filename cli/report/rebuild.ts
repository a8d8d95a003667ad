import type { SQSClient } from '@aws-sdk/client-sqs';
import { eventBody, transferEvent } from '../../shared/events/transfer-event.ts';
import { sendAll } from '../../shared/messaging/send-all.ts';
import type { ReportTable } from '../../shared/report/report-table.ts';
import type { BankTable } from '../../shared/store/bank-table.ts';
import { readTransfer } from '../../shared/store/records.ts';
import { deleteItems, pagesOf } from '../tables.ts';

/**
 * Rows and totals commit together, and are deleted one by one. So it ends only after a pass that found nothing: whatever
 * is there then was committed later, and is whole.
 */
export async function emptyReport(report: ReportTable): Promise<void> {
  while ((await deleteItems(report)) > 0);
}

/** Sends each transfer's latest event straight to one queue, so that no other subscriber hears it again. Gives their number. */
export async function resendEvents(
  ledger: BankTable,
  { sqs, queueUrl, stage }: { sqs: SQSClient; queueUrl: string; stage: string },
): Promise<number> {
  let count = 0;
  for await (const page of pagesOf(ledger)) {
    const events = page
      .filter(({ type }) => type === 'transfer')
      .map((item) => transferEvent(readTransfer(item), stage));
    await sendAll(
      sqs,
      events.map((event) => ({ queueUrl, body: eventBody(event) })),
    );
    count += events.length;
  }
  return count;
}
