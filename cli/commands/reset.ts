import { setTimeout as sleep } from 'node:timers/promises';
import { CloudWatchLogsClient, CreateLogGroupCommand, DeleteLogGroupCommand } from '@aws-sdk/client-cloudwatch-logs';
import { PurgeQueueCommand } from '@aws-sdk/client-sqs';
import { BatchWriteCommand, paginateScan } from '@aws-sdk/lib-dynamodb';
import { queueDepth } from '../../shared/messaging/queue-depth.ts';
import { createDynamo } from '../../shared/runtime/dynamo.ts';
import { createSqs } from '../../shared/runtime/sqs.ts';
import { emptyBucket } from '../buckets.ts';
import { type Bank, connectToSandbox, type DeployedFunction, functionsOf } from '../deployment.ts';
import { Failure } from '../failure.ts';
import { logGroupOf, setPaused } from '../lambda.ts';
import { type GlobalOptions, print } from '../output.ts';
import { asAdministrator } from '../sandbox/valkey.ts';

const MOST_PASSES = 30;
const BETWEEN_PASSES_MS = 1500;
const MOST_DELETES_PER_CALL = 25;

/** Empties the sandbox in place. Its address, users and tokens stay good. */
export async function reset(options: GlobalOptions): Promise<void> {
  const deployment = await connectToSandbox('reset', options);
  // An experiment that was killed may have left a function paused.
  await Promise.all(functionsOf(deployment).map((deployed) => setPaused(deployed, false)));
  // Steps that were on their way may still write, so go on until a later pass finds nothing.
  for (let pass = 1; ; pass++) {
    const removed = await Promise.all(deployment.banks.map(emptyBank));
    if (pass > 1 && removed.every((count) => count === 0)) break;
    if (pass === MOST_PASSES)
      throw new Failure('The sandbox keeps filling. Stop whatever is sending to it, and try again.');
    await sleep(BETWEEN_PASSES_MS);
  }
  // A Valkey that is down comes back empty.
  await asAdministrator(String(deployment.cacheUrl), (valkey) => valkey.flushall()).catch(() => undefined);
  await emptyTable(deployment.auditLogTableName);
  await Promise.all(functionsOf(deployment).map(emptyLog));
  print(
    options,
    { reset: true },
    'The sandbox is empty: no accounts, transfers, messages, cached values or logs. Its users are kept.',
  );
}

async function emptyBank(bank: Bank): Promise<number> {
  const counts = [
    await emptyQueue(bank.queueUrl),
    await emptyTable(bank.tableName),
    await emptyQueue(bank.deadLetterQueueUrl),
    await emptyBucket(bank.failedBatchBucket),
  ];
  return counts.reduce((sum, count) => sum + count);
}

async function emptyQueue(QueueUrl: string): Promise<number> {
  const sqs = createSqs();
  const { waiting, hidden } = await queueDepth(sqs, QueueUrl);
  const depth = waiting + hidden;
  if (depth > 0) await sqs.send(new PurgeQueueCommand({ QueueUrl }));
  return depth;
}

async function emptyTable(TableName: string): Promise<number> {
  const client = createDynamo({});
  let count = 0;
  for await (const { Items = [] } of paginateScan({ client }, { TableName, ProjectionExpression: 'pk, sk' })) {
    count += Items.length;
    while (Items.length > 0) {
      const deletes = Items.splice(0, MOST_DELETES_PER_CALL).map((Key) => ({ DeleteRequest: { Key } }));
      await client.send(new BatchWriteCommand({ RequestItems: { [TableName]: deletes } }));
    }
  }
  return count;
}

async function emptyLog(deployed: DeployedFunction): Promise<void> {
  const client = new CloudWatchLogsClient();
  const logGroupName = await logGroupOf(deployed);
  await client.send(new DeleteLogGroupCommand({ logGroupName }));
  await client.send(new CreateLogGroupCommand({ logGroupName })).catch((error: Error) => {
    // A function that logged just now has made it again.
    if (error.name !== 'ResourceAlreadyExistsException') throw error;
  });
}
