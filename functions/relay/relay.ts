import type { Logger } from '@aws-lambda-powertools/logger';
import type { SQSClient } from '@aws-sdk/client-sqs';
import type { DynamoDBStreamEvent } from 'aws-lambda';
import type { Step } from '../../shared/ledger/transfer.ts';
import { addressStep, stepInStreamRecord } from '../../shared/messaging/outbox.ts';
import { type OutgoingMessage, sendAll } from '../../shared/messaging/send-all.ts';
import type { Clock } from '../../shared/runtime/clock.ts';

export interface RelayOptions {
  sqs: SQSClient;
  /** By bank. */
  queueUrls: Record<string, string>;
  clock: Clock;
  logger: Logger;
}

/** Carries a bank's outbox to the queues. It fails by throwing, so the stream never moves past an unsent step. */
export function createRelay({
  sqs,
  queueUrls,
  clock,
  logger,
}: RelayOptions): (event: DynamoDBStreamEvent) => Promise<void> {
  return async ({ Records }) => {
    const sends: { step: Step; message: OutgoingMessage }[] = [];
    const errors: unknown[] = [];
    for (const record of Records) {
      try {
        const step = stepInStreamRecord(record);
        // An id made from the transfer would swallow a same-bank reply as a duplicate of its credit.
        if (step) sends.push({ step, message: addressStep(step, queueUrls, String(record.eventID)) });
      } catch (error) {
        logger.error('unusable stream record', { record: record.dynamodb?.Keys?.pk?.S, error });
        errors.push(error);
      }
    }

    // The good records go first: a bad one must not take them with it.
    await sendAll(
      sqs,
      clock,
      sends.map(({ message }) => message),
    );
    for (const { step, message } of sends) {
      logger.info('sent', {
        transferId: step.terms.id,
        step: step.kind,
        account: message.groupId,
        attempt: step.attempt,
      });
    }
    if (errors.length > 0) throw errors[0];
  };
}
