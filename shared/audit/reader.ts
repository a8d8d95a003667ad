import { BatchGetCommand } from '@aws-sdk/lib-dynamodb';
import DataLoader from 'dataloader';
import { bankOf } from '../ledger/ids.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Item } from '../runtime/dynamo.ts';
import { retry } from '../runtime/retry.ts';
import type { BankTable } from '../store/bank-table.ts';
import type { Key } from '../store/keys.ts';

const MOST_KEYS_PER_CALL = 100;

/** Finds a record in the table of the bank that `owner`, an account id, names. */
export type Read = (owner: string, key: Key) => Promise<Item | undefined>;

/** How findings name a record: `account#north-alice/3`, `transfer#north-…` or `receipt#north-…`. */
export function recordName({ pk, sk }: Item): string {
  return sk === 0 ? pk : `${pk}/${sk}`;
}

class UnreadKeys extends Error {}

/** Consistent reads that are gathered into batches and remembered. Make a new one to see newer data. */
export function batchingReader(
  tables: ReadonlyMap<string, BankTable>,
  clock: Clock,
  known?: { bank: string; items: Item[] },
): Read {
  const loaders = new Map<string, DataLoader<Key, Item | undefined, string>>();
  for (const [bank, table] of tables) {
    const options = { maxBatchSize: MOST_KEYS_PER_CALL, cacheKeyFn: recordName };
    loaders.set(bank, new DataLoader((keys: readonly Key[]) => readBatch(table, keys, clock), options));
  }
  for (const item of known?.items ?? []) loaders.get(known?.bank ?? '')?.prime(item as Key, item);
  return async (owner, key) => loaders.get(bankOf(owner))?.load(key);
}

async function readBatch(
  { dynamo, name }: BankTable,
  keys: readonly Key[],
  clock: Clock,
): Promise<(Item | undefined)[]> {
  const found = new Map<string, Item>();
  let unread: Item[] = [...keys];
  await retry(
    clock,
    (error) => error instanceof UnreadKeys,
    async () => {
      const answer = await dynamo.send(
        new BatchGetCommand({ RequestItems: { [name]: { Keys: unread, ConsistentRead: true } } }),
      );
      for (const item of answer.Responses?.[name] ?? []) found.set(recordName(item), item);
      // A key that was throttled is not a record that is missing.
      unread = answer.UnprocessedKeys?.[name]?.Keys ?? [];
      if (unread.length > 0) throw new UnreadKeys(`${name} left ${unread.length} keys unread`);
    },
  );
  return keys.map((key) => found.get(recordName(key)));
}
