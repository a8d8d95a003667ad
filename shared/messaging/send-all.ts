import { SendMessageBatchCommand, type SQSClient } from '@aws-sdk/client-sqs';
import type { Clock } from '../runtime/clock.ts';
import { allOrThrow } from '../runtime/concurrent.ts';
import { retry } from '../runtime/retry.ts';

const MOST_ENTRIES_PER_CALL = 10;

export interface OutgoingMessage {
  queueUrl: string;
  body: string;
  groupId: string;
  deduplicationId: string;
}

export class UnsentMessages extends Error {
  override readonly name = 'UnsentMessages';
}

/** Returns only if SQS took every message. One queue's failure does not stop the sends to another. */
export async function sendAll(sqs: SQSClient, clock: Clock, messages: OutgoingMessage[]): Promise<void> {
  const calls: Promise<void>[] = [];
  for (const queueUrl of new Set(messages.map((message) => message.queueUrl))) {
    const waiting = messages.filter((message) => message.queueUrl === queueUrl);
    while (waiting.length > 0) calls.push(sendBatch(sqs, clock, queueUrl, waiting.splice(0, MOST_ENTRIES_PER_CALL)));
  }
  await allOrThrow(calls);
}

async function sendBatch(sqs: SQSClient, clock: Clock, queueUrl: string, batch: OutgoingMessage[]): Promise<void> {
  let entries = batch.map(({ body, groupId, deduplicationId }, position) => ({
    Id: String(position),
    MessageBody: body,
    MessageGroupId: groupId,
    MessageDeduplicationId: deduplicationId,
  }));
  await retry(
    clock,
    (error) => error instanceof UnsentMessages,
    async () => {
      // SQS answers 200 even when it turns entries down.
      const { Failed = [] } = await sqs.send(new SendMessageBatchCommand({ QueueUrl: queueUrl, Entries: entries }));
      entries = entries.filter((entry) => Failed.some(({ Id }) => Id === entry.Id));
      if (entries.length > 0) throw new UnsentMessages(`${queueUrl} refused ${entries.length}: ${Failed[0]?.Code}`);
    },
  );
}
