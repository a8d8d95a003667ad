import { Duration } from 'aws-cdk-lib';
import { Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { FilterCriteria, FilterRule, MetricType, StartingPosition } from 'aws-cdk-lib/aws-lambda';
import { DynamoEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import type { Construct } from 'constructs';
import { type LedgerStack, queueUrlsOf } from '../stacks/ledger-stack.ts';
import { exempt } from './exempt.ts';
import { GiroFunction, type Surroundings } from './giro-function.ts';

export interface RelayProps extends Surroundings {
  /** The bank whose stream it reads. */
  ledger: LedgerStack;
  /** The banks that it sends to, its own included. */
  destinations: LedgerStack[];
}

/** Turns one bank's stream into messages. It has no right to any table. */
export class Relay extends GiroFunction {
  constructor(scope: Construct, id: string, { settings, alarms, ledger, destinations }: RelayProps) {
    super(scope, id, {
      settings,
      alarms,
      kind: 'relay',
      bank: ledger.bank,
      timeout: Duration.seconds(30),
      environment: { QUEUE_URLS: queueUrlsOf(scope, destinations) },
    });
    for (const { steps } of destinations) steps.allow(this.role, 'SendMessage');

    const { bucketArn } = ledger.failedBatches;
    this.role.addToPrincipalPolicy(
      new PolicyStatement({ actions: ['s3:ListBucket', 's3:PutObject'], resources: [bucketArn, `${bucketArn}/*`] }),
    );
    const stream = new DynamoEventSource(ledger.table, {
      // LATEST can miss records while the mapping is being created.
      startingPosition: StartingPosition.TRIM_HORIZON,
      batchSize: 100,
      filters: [
        newImage({ type: { S: FilterRule.isEqual('transfer') }, state: { S: FilterRule.or('accepted', 'debited') } }),
        newImage({ type: { S: FilterRule.isEqual('receipt') } }),
      ],
      // Unlimited retries would let one bad record block its shard for a day.
      retryAttempts: 8,
      bisectBatchOnError: true,
      maxRecordAge: settings.streamRecordAge,
      // Only S3 gets the records themselves: a queue would get pointers, which are useless after a day.
      // CDK's own S3 destination would also let the relay delete them.
      onFailure: { bind: () => ({ destination: bucketArn }) },
      metricsConfig: { metrics: [MetricType.EVENT_COUNT] },
    });
    this.lambda.addEventSource(stream);

    const keptInS3 = new Metric({
      namespace: 'AWS/Lambda',
      metricName: 'OnFailureDestinationDeliveredEventCount',
      dimensionsMap: { EventSourceMappingUUID: stream.eventSourceMappingId },
      statistic: 'Sum',
    });
    this.alarmOn('failed-stream-batches', keptInS3, { hasGraph: false });
    this.alarmOn('stream-lag', this.lambdaMetric('IteratorAge', 'Maximum'));
    exempt(
      this.role.node.findChild('DefaultPolicy'),
      'IAM5',
      'dynamodb:ListStreams takes no resource, and Lambda chooses the keys of the failed batches in their bucket.',
    );
  }
}

function newImage(pattern: Record<string, unknown>): Record<string, unknown> {
  return FilterCriteria.filter({ dynamodb: { NewImage: pattern } });
}
