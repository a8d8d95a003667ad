import { paginateScan } from '@aws-sdk/lib-dynamodb';

export async function allItems({ dynamo, name }) {
  const items = [];
  for await (const page of paginateScan({ client: dynamo }, { TableName: name, ConsistentRead: true }))
    items.push(...page.Items);
  return items;
}
