import { Duration, Stack } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { FilterCriteria, FilterRule, StartingPosition } from 'aws-cdk-lib/aws-lambda';
import { DynamoEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import type { Construct } from 'constructs';
import type { LedgerStack } from '../stacks/ledger-stack.ts';
import type { Settings } from '../targets.ts';
import { exempt } from './exempt.ts';
import { GiroFunction } from './giro-function.ts';

export interface RelayProps {
  settings: Settings;
  /** The bank whose stream it reads. */
  ledger: LedgerStack;
  /** The banks that it sends to, its own included. */
  destinations: LedgerStack[];
}

/** Turns one bank's stream into messages. It has no right to any table. */
export class Relay extends GiroFunction {
  constructor(scope: Construct, id: string, { settings, ledger, destinations }: RelayProps) {
    const queueUrls = Object.fromEntries(destinations.map(({ bank, steps }) => [bank, steps.queue.queueUrl]));
    super(scope, id, {
      settings,
      kind: 'relay',
      bank: ledger.bank,
      timeout: Duration.seconds(30),
      environment: { QUEUE_URLS: Stack.of(scope).toJsonString(queueUrls) },
    });
    for (const { steps } of destinations) steps.allowSend(this.role);

    const { bucketArn } = ledger.failedBatches;
    this.role.addToPrincipalPolicy(
      new PolicyStatement({ actions: ['s3:ListBucket', 's3:PutObject'], resources: [bucketArn, `${bucketArn}/*`] }),
    );
    this.lambda.addEventSource(
      new DynamoEventSource(ledger.table, {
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
      }),
    );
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
