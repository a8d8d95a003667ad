import DataLoader from 'dataloader';
import { bankOf } from '../ledger/ids.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Item } from '../runtime/dynamo.ts';
import type { BankTable } from '../store/bank-table.ts';
import { MOST_KEYS_PER_READ, readBatch } from '../store/batch-read.ts';
import { type Key, recordName } from '../store/keys.ts';

/** Finds a record in the table of the bank that `owner`, an account id or a transfer id, names. */
export type Read = (owner: string, key: Key) => Promise<Item | undefined>;

/** Consistent reads that are gathered into batches and remembered. Make a new one to see newer data. */
export function batchingReader(
  tables: ReadonlyMap<string, BankTable>,
  clock: Clock,
  known?: { bank: string; items: Item[] },
): Read {
  const loaders = new Map<string, DataLoader<Key, Item | undefined, string>>();
  for (const [bank, table] of tables) {
    const options = { maxBatchSize: MOST_KEYS_PER_READ, cacheKeyFn: recordName };
    const loader = new DataLoader((keys: readonly Key[]) => readBatch(table, keys, clock), options);
    if (bank === known?.bank) for (const item of known.items) loader.prime(item as Key, item);
    loaders.set(bank, loader);
  }
  return async (owner, key) => loaders.get(bankOf(owner))?.load(key);
}
