import { createDynamo, idempotentConsumer, sourceFromEnvironment, type Write } from 'giro/consumer';
import { TransferEvent } from 'giro/events';

const TableName = String(process.env.TABLE_NAME);
const addOne = (pk: string): Write => ({
  Update: { TableName, Key: { pk }, UpdateExpression: 'ADD refunds :one', ExpressionAttributeValues: { ':one': 1 } },
});

export const handler = idempotentConsumer({
  dynamo: createDynamo(),
  source: sourceFromEnvironment(),
  schema: TransferEvent,
  dedupe: {
    tableName: TableName,
    keyOf: ({ id }) => ({ pk: `event#${id}` }),
    fingerprintOf: ({ data }) => data.from,
    retention: 'forever',
  },
  decide: async (events) => events.map(({ data }) => ({ effects: [addOne(`account#${data.from}`)] })),
});
