import { Duration, Stack } from 'aws-cdk-lib';
import { type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { DeduplicationScope, FifoThroughputLimit, Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import type { SourceSettings } from '../../shared/consumer/sqs-source.ts';
import type { Alarms } from '../stacks/alarms-stack.ts';
import type { GiroFunction } from './giro-function.ts';
import { removalPolicy } from './removal.ts';

const RETENTION = Duration.days(4);
const DEAD_LETTER_RETENTION = Duration.days(14);
const MOST_DELIVERIES = 8;

export interface WorkQueueProps {
  /** What its alarms are named after. */
  name: string;
  alarms: Alarms;
  consumerTimeout: Duration;
  /** AWS advises 6, so that a throttled batch has time to be tried again. */
  visibilityFactor: number;
  retainData: boolean;
  encryptionKey?: IKey;
}

/** A high-throughput FIFO queue with its dead-letter queue and alarms, for an idempotent consumer. */
export class WorkQueue extends Construct {
  readonly queue: Queue;
  readonly deadLetterQueue: Queue;
  readonly consumerTimeout: Duration;

  constructor(scope: Construct, id: string, props: WorkQueueProps) {
    super(scope, id);
    this.consumerTimeout = props.consumerTimeout;
    const common = {
      fifo: true,
      deduplicationScope: DeduplicationScope.MESSAGE_GROUP,
      fifoThroughputLimit: FifoThroughputLimit.PER_MESSAGE_GROUP_ID,
      encryption: props.encryptionKey ? QueueEncryption.KMS : QueueEncryption.SQS_MANAGED,
      encryptionMasterKey: props.encryptionKey,
      enforceSSL: true,
      removalPolicy: removalPolicy(props),
    };
    this.deadLetterQueue = new Queue(this, 'DeadLetters', { ...common, retentionPeriod: DEAD_LETTER_RETENTION });
    this.queue = new Queue(this, 'Queue', {
      ...common,
      retentionPeriod: RETENTION,
      visibilityTimeout: Duration.seconds(props.consumerTimeout.toSeconds() * props.visibilityFactor),
      deadLetterQueue: { queue: this.deadLetterQueue, maxReceiveCount: MOST_DELIVERIES },
    });

    const { name: subject, alarms } = props;
    alarms.add(this, { kind: 'oldest-message', subject, metric: this.queue.metricApproximateAgeOfOldestMessage() });
    alarms.add(this, {
      kind: 'dead-letters',
      subject,
      metric: this.deadLetterQueue.metricApproximateNumberOfMessagesVisible(),
    });
  }

  allow(role: IRole, action: 'SendMessage' | 'GetQueueAttributes'): void {
    role.addToPrincipalPolicy(statement(action, this.queue));
  }

  /** Feeds the queue to a function, and tells the function what `sqsSource` needs to know. */
  feed({ lambda, role }: GiroFunction, maxConcurrency: number): void {
    if (lambda.timeout?.toSeconds() !== this.consumerTimeout.toSeconds()) {
      throw new Error(
        `${lambda.node.path} must use its queue's consumerTimeout, which the visibility timeout is made for`,
      );
    }
    const source: SourceSettings = {
      queueUrl: this.queue.queueUrl,
      deadLetterQueueUrl: this.deadLetterQueue.queueUrl,
      // A FIFO message's age starts again in the dead-letter queue, and once more if `giro dlq` has to regroup it.
      messageLifetimeSeconds: RETENTION.toSeconds() + 2 * DEAD_LETTER_RETENTION.toSeconds(),
      mostDeliveries: MOST_DELIVERIES,
    };
    lambda.addEnvironment('SOURCE', Stack.of(lambda).toJsonString(source));
    role.addToPrincipalPolicy(statement('SendMessage', this.deadLetterQueue));
    // Reserved concurrency would limit it too, but its throttles count as failed deliveries.
    lambda.addEventSource(
      new SqsEventSource(this.queue, { batchSize: 10, reportBatchItemFailures: true, maxConcurrency }),
    );
  }
}

function statement(action: string, queue: Queue): PolicyStatement {
  return new PolicyStatement({ actions: [`sqs:${action}`], resources: [queue.queueArn] });
}
