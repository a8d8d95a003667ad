// `giro/cdk`: the constructs. docs/reuse.md describes each entry point.
export { eventsTopic } from '../infra/constructs/events-topic.ts';
export { OutboxRelay, type OutboxRelayProps } from '../infra/constructs/outbox-relay.ts';
export { Service, type ServiceProps } from '../infra/constructs/service.ts';
export { ServiceFunction, type ServiceFunctionProps } from '../infra/constructs/service-function.ts';
export {
  type ConsumerProps,
  type Subscription,
  WorkQueue,
  type WorkQueueProps,
} from '../infra/constructs/work-queue.ts';
