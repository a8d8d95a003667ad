// `giro/consumer`: SQS handlers whose effects on DynamoDB happen exactly once.
export { PoisonMessage } from '../shared/consumer/errors.ts';
export { idempotentConsumer } from '../shared/consumer/idempotent-consumer.ts';
export { sourceFromEnvironment, sqsSource } from '../shared/consumer/sqs-source.ts';
export type { ConsumerOptions, Dedupe, Outcome, Source, Transition, Work, Write } from '../shared/consumer/types.ts';
export { createDynamo } from '../shared/runtime/dynamo.ts';
