import type { Logger } from '@aws-lambda-powertools/logger';
import type { SNSClient } from '@aws-sdk/client-sns';
import type { SQSClient } from '@aws-sdk/client-sqs';
import type { DynamoDBStreamEvent } from 'aws-lambda';
import { attributesOf, eventBody, type TransferEvent } from '../../shared/events/transfer-event.ts';
import type { Step } from '../../shared/ledger/transfer.ts';
import { addressStep, eventInStreamRecord, stepInStreamRecord } from '../../shared/messaging/outbox.ts';
import { publishAll } from '../../shared/messaging/publish-all.ts';
import { type OutgoingMessage, sendAll } from '../../shared/messaging/send-all.ts';
import type { Clock } from '../../shared/runtime/clock.ts';
import { allOrThrow } from '../../shared/runtime/concurrent.ts';

export interface RelayOptions {
  sqs: SQSClient;
  /** By bank. */
  queueUrls: Record<string, string>;
  sns: SNSClient;
  topicArn: string;
  stage: string;
  clock: Clock;
  logger: Logger;
}

type Send = OutgoingMessage & { step: Step };

/** Carries a bank's outbox to the queues and the topic. It fails by throwing, so the stream never moves past an unsent message. */
export function createRelay(options: RelayOptions): (event: DynamoDBStreamEvent) => Promise<void> {
  const { queueUrls, stage, logger } = options;
  return async ({ Records }) => {
    const sends: Send[] = [];
    const events: TransferEvent[] = [];
    const errors: unknown[] = [];
    for (const record of Records) {
      try {
        const event = eventInStreamRecord(record, stage);
        if (event) events.push(event);
        const step = stepInStreamRecord(record);
        // An id made from the transfer would swallow a same-bank reply as a duplicate of its credit.
        if (step) sends.push({ step, ...addressStep(step, queueUrls, String(record.eventID)) });
      } catch (error) {
        logger.error('unusable stream record', { record: record.dynamodb?.Keys?.pk?.S, error });
        errors.push(error);
      }
    }

    // The good records go first: a bad one must not take them with it.
    await allOrThrow([sendSteps(options, sends), publishEvents(options, events)]);
    if (errors.length > 0) throw errors[0];
  };
}

async function sendSteps({ sqs, clock, logger }: RelayOptions, sends: Send[]): Promise<void> {
  await sendAll(sqs, sends, clock);
  for (const { step, groupId } of sends)
    logger.info('sent', { transferId: step.terms.id, step: step.kind, account: groupId, attempt: step.attempt });
}

async function publishEvents({ sns, topicArn, clock, logger }: RelayOptions, events: TransferEvent[]): Promise<void> {
  const publications = events.map((event) => ({ body: eventBody(event), attributes: attributesOf(event) }));
  await publishAll(sns, topicArn, publications, clock);
  for (const { subject, type } of events) logger.info('published', { transferId: subject, type });
}
