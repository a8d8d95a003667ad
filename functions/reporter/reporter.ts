import type { Logger } from '@aws-lambda-powertools/logger';
import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { idempotentConsumer } from '../../shared/consumer/idempotent-consumer.ts';
import { logOutcome } from '../../shared/consumer/log-outcome.ts';
import type { Source, Work, Write } from '../../shared/consumer/types.ts';
import { TransferEvent } from '../../shared/events/transfer-event.ts';
import { digest } from '../../shared/ledger/ids.ts';
import { Refusal } from '../../shared/ledger/refusal.ts';
import { rowKey } from '../../shared/report/account-transfers.ts';
import type { ReportTable } from '../../shared/report/report-table.ts';
import { totalsWrites } from '../../shared/report/totals.ts';
import type { Clock } from '../../shared/runtime/clock.ts';

export interface ReporterOptions {
  table: ReportTable;
  source: Source;
  clock: Clock;
  logger: Logger;
}

/** Keeps the replica: each account's transfers, and each day's totals. */
export function createReporter({
  table,
  source,
  clock,
  logger,
}: ReporterOptions): (event: SQSEvent) => Promise<SQSBatchResponse> {
  /** A payee learns of a transfer only once it has settled. */
  function payeeRow({ data }: TransferEvent): Write[] {
    if (data.state !== 'settled') return [];
    return [{ Put: { TableName: table.name, Item: { ...rowKey(data.to, data), transfer: data } } }];
  }

  async function decide(events: TransferEvent[]): Promise<Work[]> {
    // A transaction cannot name an item twice, so the first event carries the sums of all.
    const totals = totalsWrites(table, events, clock.random());
    return events.map((event, position) => ({
      record: { create: { transfer: event.data } },
      effects: [...payeeRow(event), ...(position === 0 ? totals : [])],
    }));
  }

  return idempotentConsumer({
    dynamo: table.dynamo,
    source,
    clock,
    schema: TransferEvent,
    // The payer's row is the dedupe record.
    dedupe: {
      tableName: table.name,
      keyOf: ({ data }) => rowKey(data.from, data),
      fingerprintOf: ({ data }) => digest([data.state, data.to, data.amount, data.currency]),
      retention: 'forever',
    },
    groupOf: () => 'all',
    decide,
    // An amount that is none.
    isPoison: (error) => error instanceof Refusal,
    onOutcome: (outcome, record, event) =>
      logOutcome(logger, outcome, record, 'reported', { transferId: event?.subject, type: event?.type }),
  });
}
