import { Duration } from 'aws-cdk-lib';
import { BlockPublicAccess, Bucket, BucketEncryption } from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import { type LedgerOutputs, ledgerStackName } from '../../shared/deployment.ts';
import { exempt } from '../constructs/exempt.ts';
import { LedgerTable } from '../constructs/ledger-table.ts';
import { removalPolicy } from '../constructs/removal.ts';
import { WorkQueue } from '../constructs/work-queue.ts';
import type { Settings } from '../targets.ts';
import { GiroStack } from './giro-stack.ts';

/** Everything that holds one bank's data, apart from the code that works on it. */
export class LedgerStack extends GiroStack {
  readonly bank: string;
  readonly table: LedgerTable;
  readonly steps: WorkQueue;
  /** Stream batches that the relay gave up on. */
  readonly failedBatches: Bucket;

  constructor(scope: Construct, bank: string, settings: Settings) {
    super(scope, ledgerStackName(bank), {
      settings,
      description: `The table and queues of Giro's bank ${bank}`,
      holdsData: true,
    });
    this.bank = bank;
    this.table = new LedgerTable(this, 'Table', settings);
    this.steps = new WorkQueue(this, 'Steps', { ...settings, consumerTimeout: Duration.seconds(20) });
    this.failedBatches = new Bucket(this, 'FailedBatches', {
      encryption: BucketEncryption.S3_MANAGED,
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      removalPolicy: removalPolicy(settings),
    });
    exempt(
      this.failedBatches,
      'S1',
      'It is normally empty, and only Lambda writes to it. CloudTrail data events suit it better.',
    );

    this.addOutputs<LedgerOutputs>({
      TableName: this.table.tableName,
      QueueUrl: this.steps.queue.queueUrl,
      DeadLetterQueueUrl: this.steps.deadLetterQueue.queueUrl,
      FailedBatchBucket: this.failedBatches.bucketName,
    });
  }
}
