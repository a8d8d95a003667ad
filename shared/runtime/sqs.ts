import { SQSClient } from '@aws-sdk/client-sqs';
import { CLIENT_OPTIONS } from './client-options.ts';

export function createSqs(): SQSClient {
  // Calls go to the configured endpoint, whatever host a queue's URL names.
  return new SQSClient({ ...CLIENT_OPTIONS, useQueueUrlAsEndpoint: false });
}
