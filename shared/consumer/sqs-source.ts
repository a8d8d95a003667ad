import { ChangeMessageVisibilityCommand, SendMessageCommand, type SQSClient } from '@aws-sdk/client-sqs';
import * as z from 'zod';
import { type Clock, systemClock } from '../runtime/clock.ts';
import { type Backoff, backoffMs } from '../runtime/retry.ts';
import type { Source } from './types.ts';

/** What a consumer must know of its queue. The `QueueConsumer` construct passes it in the variable `SOURCE`. */
export const SourceSettings = z.object({
  queueUrl: z.url(),
  deadLetterQueueUrl: z.url(),
  messageLifetimeSeconds: z.int().positive(),
});
export type SourceSettings = z.infer<typeof SourceSettings>;

/** The message attribute that says why a message was parked. */
export const REASON_ATTRIBUTE = 'reason';
const LONGEST_REASON = 1000;

// Short at first, because on a FIFO queue the whole message group waits.
const BETWEEN_DELIVERIES: Backoff = { firstMs: 2000, longestMs: 300_000 };

export function sqsSource(sqs: SQSClient, settings: SourceSettings, clock: Clock = systemClock): Source {
  return {
    messageLifetimeSeconds: settings.messageLifetimeSeconds,

    async park({ body, messageId, attributes }, reason) {
      // SQS refuses some characters, and a reason may quote anything.
      const printableReason = reason.slice(0, LONGEST_REASON).replace(/[^ -~]/g, '?');
      await sqs.send(
        new SendMessageCommand({
          QueueUrl: settings.deadLetterQueueUrl,
          MessageBody: body,
          MessageAttributes: { [REASON_ATTRIBUTE]: { DataType: 'String', StringValue: printableReason } },
          MessageGroupId: attributes.MessageGroupId,
          MessageDeduplicationId: attributes.MessageDeduplicationId && messageId,
        }),
      );
    },

    async postpone({ receiptHandle, attributes }) {
      const delayMs = backoffMs(BETWEEN_DELIVERIES, Number(attributes.ApproximateReceiveCount), clock);
      await sqs.send(
        new ChangeMessageVisibilityCommand({
          QueueUrl: settings.queueUrl,
          ReceiptHandle: receiptHandle,
          VisibilityTimeout: Math.round(delayMs / 1000),
        }),
      );
    },
  };
}
