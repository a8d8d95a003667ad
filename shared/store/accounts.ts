import { PutCommand, type PutCommandInput, QueryCommand } from '@aws-sdk/lib-dynamodb';
import { type Account, accountWithoutEntries, type Entry } from '../ledger/account.ts';
import type { BankTable } from './bank-table.ts';
import { accountPartition, entryKey, idInPartition, OWNER_INDEX } from './keys.ts';
import { entryItem, readEntry } from './records.ts';

/** Newest first. Always consistent: a stale balance would reject a funded payer for ever. */
export async function listEntries(
  table: BankTable,
  accountId: string,
  page: { limit: number; before?: number },
): Promise<Entry[]> {
  const { Items = [] } = await table.dynamo.send(
    new QueryCommand({
      TableName: table.name,
      KeyConditionExpression: 'pk = :account',
      ExpressionAttributeValues: { ':account': accountPartition(accountId) },
      ExclusiveStartKey: page.before === undefined ? undefined : entryKey(accountId, page.before),
      ScanIndexForward: false,
      Limit: page.limit,
      ConsistentRead: true,
    }),
  );
  return Items.map(readEntry);
}

export async function getAccount(table: BankTable, id: string): Promise<Account | undefined> {
  const [last] = await listEntries(table, id, { limit: 1 });
  return last?.account ?? accountWithoutEntries(id);
}

/** The lock and the fence: of all writers who read version n, only one can store n + 1, however late the others wake. */
export function entryPut(table: BankTable, entry: Entry): PutCommandInput {
  return { TableName: table.name, Item: entryItem(entry), ConditionExpression: 'attribute_not_exists(pk)' };
}

/** Throws a condition failure if that version is taken. */
export async function appendEntry(table: BankTable, entry: Entry): Promise<void> {
  await table.dynamo.send(new PutCommand(entryPut(table, entry)));
}

/** In the order of their ids. It reads an index, so a new account may take a moment to show. */
export async function listAccountIds(
  table: BankTable,
  owner: string,
  page: { limit: number; after?: string },
): Promise<string[]> {
  const { Items = [] } = await table.dynamo.send(
    new QueryCommand({
      TableName: table.name,
      IndexName: OWNER_INDEX.name,
      KeyConditionExpression: `${OWNER_INDEX.partitionKey} = :owner AND pk > :after`,
      ExpressionAttributeValues: { ':owner': owner, ':after': accountPartition(page.after ?? '') },
      Limit: page.limit,
    }),
  );
  return Items.map(({ pk }) => idInPartition(pk));
}
