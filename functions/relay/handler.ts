import { Logger } from '@aws-lambda-powertools/logger';
import { SNSClient } from '@aws-sdk/client-sns';
import * as z from 'zod';
import { CLIENT_OPTIONS } from '../../shared/runtime/client-options.ts';
import { systemClock } from '../../shared/runtime/clock.ts';
import { readEnvironment } from '../../shared/runtime/environment.ts';
import { loggedHandler } from '../../shared/runtime/handler.ts';
import { json } from '../../shared/runtime/json.ts';
import { createSqs } from '../../shared/runtime/sqs.ts';
import { createRelay } from './relay.ts';

const env = readEnvironment({
  QUEUE_URLS: json(z.record(z.string(), z.url())),
  TOPIC_ARN: z.string(),
  STAGE: z.string(),
});
const logger = new Logger();

export const handler = loggedHandler(
  logger,
  createRelay({
    sqs: createSqs(),
    queueUrls: env.QUEUE_URLS,
    sns: new SNSClient(CLIENT_OPTIONS),
    topicArn: env.TOPIC_ARN,
    stage: env.STAGE,
    clock: systemClock,
    logger,
  }),
);
