import type { DynamoDBRecord } from 'aws-lambda';
import { bankOf } from '../ledger/ids.ts';
import { accountIdOf, ImpossibleStep, stepAfterReceipt, stepAfterTransfer } from '../ledger/saga.ts';
import type { Step } from '../ledger/transfer.ts';
import { newImageOf, readReceipt, readTransfer } from '../store/records.ts';
import type { OutgoingMessage } from './send-all.ts';
import { stepBody } from './step-message.ts';

/** The table's stream is the outbox: a message is whatever step a changed record now asks for. */
export function stepInStreamRecord(record: DynamoDBRecord): Step | undefined {
  const item = newImageOf(record);
  if (item.type === 'transfer') return stepAfterTransfer(readTransfer(item));
  if (item.type === 'receipt') return stepAfterReceipt(readReceipt(item));
  return undefined;
}

/** The account is the message group, so an account normally has one teller at a time. That is for speed only. */
export function addressStep(step: Step, queueUrls: Record<string, string>, deduplicationId: string): OutgoingMessage {
  const groupId = accountIdOf(step);
  const bank = bankOf(groupId);
  const queueUrl = new Map(Object.entries(queueUrls)).get(bank);
  if (queueUrl === undefined) throw new ImpossibleStep(`there is no queue for the bank "${bank}"`);
  return { queueUrl, body: stepBody(step), groupId, deduplicationId };
}
