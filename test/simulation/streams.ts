import { DescribeTableCommand } from '@aws-sdk/client-dynamodb';
import {
  DescribeStreamCommand,
  DynamoDBStreamsClient,
  GetRecordsCommand,
  GetShardIteratorCommand,
} from '@aws-sdk/client-dynamodb-streams';

/** Gives a function that reads what a table's real stream has gained. When the records are delivered is up to the caller. */
export async function streamReader({ dynamo, name }, bank) {
  const streams = new DynamoDBStreamsClient();
  const StreamArn = (await dynamo.send(new DescribeTableCommand({ TableName: name }))).Table.LatestStreamArn;
  const [{ ShardId }] = (await streams.send(new DescribeStreamCommand({ StreamArn }))).StreamDescription.Shards;
  let { ShardIterator } = await streams.send(
    new GetShardIteratorCommand({ StreamArn, ShardId, ShardIteratorType: 'TRIM_HORIZON' }),
  );
  let count = 0;
  return async () => {
    const { Records, NextShardIterator } = await streams.send(new GetRecordsCommand({ ShardIterator }));
    ShardIterator = NextShardIterator;
    // The emulator's event ids are random.
    return Records.map((record) => ({ ...record, eventID: `${bank}-${count++}` }));
  };
}
