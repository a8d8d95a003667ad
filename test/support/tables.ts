import { randomUUID } from 'node:crypto';
import { CreateTableCommand } from '@aws-sdk/client-dynamodb';
import { paginateScan } from '@aws-sdk/lib-dynamodb';
import { OWNER_INDEX, UNFINISHED_INDEX } from '../../shared/store/keys.ts';

const keySchema = (hash, range) => [
  { AttributeName: hash, KeyType: 'HASH' },
  { AttributeName: range, KeyType: 'RANGE' },
];

/** The ledger table's shape. A template test holds it equal to the deployed one. */
export const LEDGER_SHAPE = {
  KeySchema: keySchema('pk', 'sk'),
  AttributeDefinitions: Object.entries({ pk: 'S', sk: 'N', openedBy: 'S', dueShard: 'N', dueAt: 'S' }).map(
    ([AttributeName, AttributeType]) => ({ AttributeName, AttributeType }),
  ),
  GlobalSecondaryIndexes: [OWNER_INDEX, UNFINISHED_INDEX].map(({ name, partitionKey, sortKey }) => ({
    IndexName: name,
    KeySchema: keySchema(partitionKey, sortKey),
    Projection: { ProjectionType: 'KEYS_ONLY' },
  })),
  BillingMode: 'PAY_PER_REQUEST',
};

/** What the report and the routing table have in place of that. */
export const TEXT_KEYS = {
  AttributeDefinitions: ['pk', 'sk'].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
  GlobalSecondaryIndexes: undefined,
};

export async function createTable(dynamo, extras = {}) {
  const name = `test-${randomUUID()}`;
  await dynamo.send(new CreateTableCommand({ TableName: name, ...LEDGER_SHAPE, ...extras }));
  return { dynamo, name };
}

export async function allItems({ dynamo, name }) {
  const items = [];
  for await (const page of paginateScan({ client: dynamo }, { TableName: name, ConsistentRead: true }))
    items.push(...page.Items);
  return items;
}
