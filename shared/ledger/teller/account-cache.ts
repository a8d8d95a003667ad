// The pattern partition-local cache. An account is its last entry, and finding that takes one query for each account.
// A teller that has just written the entry knows its key, and one call can get many keys.
import { LRUCache } from 'lru-cache';
import { MOST_KEYS_PER_READ, readBatch } from '../../kit/runtime/batch-read.ts';
import type { Clock } from '../../kit/runtime/clock.ts';
import type { Item, Table } from '../../kit/runtime/dynamo.ts';
import { type Account, accountAfter } from '../account.ts';
import { getAccount } from '../store/accounts.ts';
import { entryKey } from '../store/keys.ts';
import { readIntactEntry } from '../store/records.ts';

const MOST_ACCOUNTS = 1000;
// The guessed entry and the next two, so that one deleted entry cannot hide those that follow it.
// If both are deleted, a teller decides on an old balance, as it does when an account's last entries are.
const OFFSETS = [0, 1, 2];

interface Guess {
  id: string;
  /** Of the last entry that this teller wrote. It keeps no balance, so it cannot keep a wrong one. */
  version: number;
  /** Whether the guess before it was right. If not, the account has other writers, and guessing would waste a call. */
  isLikely: boolean;
}

/** When to guess. The simulation's traffic is thin, so its tellers guess far more readily. */
export interface Guessing {
  keptMs: number;
  /** Of a batch's accounts, which of those that it remembers to guess at. */
  choose(guesses: Guess[]): Guess[];
}

const WHEN_IT_PAYS: Guessing = {
  // Less than a teller's timeout, so no guess is older than a slow teller's read can be.
  keptMs: 10_000,
  choose(guesses) {
    const likely = guesses.filter(({ isLikely }) => isLikely);
    // One account takes one call either way.
    return likely.length > 1 ? likely : [];
  },
};

export type AccountRead = Promise<Account | undefined>;

export class AccountCache {
  private readonly table: Table;
  private readonly clock: Clock;
  private readonly guessing: Guessing;
  private readonly guesses: LRUCache<string, Guess>;

  constructor(table: Table, clock: Clock, guessing: Guessing = WHEN_IT_PAYS) {
    this.guessing = guessing;
    this.table = table;
    this.clock = clock;
    const perf = { now: (): number => Date.parse(clock.now()) };
    this.guesses = new LRUCache({ max: MOST_ACCOUNTS, ttl: guessing.keptMs, ttlResolution: 0, perf });
  }

  /** Only once the entry has been committed. */
  wrote({ id, version }: Account): void {
    this.guesses.set(id, { id, version, isLikely: this.guesses.get(id)?.isLikely ?? false });
  }

  /** Begins to read all the accounts. Each is as the table has it, whatever was guessed. */
  read(ids: string[]): Map<string, AccountRead> {
    const remembered = ids.flatMap((id) => this.guesses.get(id) ?? []);
    const guessed = this.guessing.choose(remembered).slice(0, MOST_KEYS_PER_READ / OFFSETS.length);
    const keys = guessed.flatMap(({ id, version }) => OFFSETS.map((offset) => entryKey(id, version + offset)));
    const items = readBatch(this.table, keys, this.clock);
    return new Map(
      ids.map((id) => {
        const at = OFFSETS.length * guessed.findIndex((each) => each.id === id);
        return [
          id,
          at < 0 ? this.query(id) : items.then((all) => this.confirm(id, all[at], all[at + 1] ?? all[at + 2])),
        ];
      }),
    );
  }

  private async confirm(id: string, entry: Item | undefined, next: Item | undefined): AccountRead {
    // A reset, a restore or damage has put the table behind the guess.
    if (entry === undefined) return this.query(id);
    // Another writer has gone on. The version fence would stop an entry that was decided on this one, but not a refusal.
    if (next !== undefined) return this.query(id);
    return accountAfter(readIntactEntry(entry));
  }

  private async query(id: string): AccountRead {
    const account = await getAccount(this.table, id);
    const guess = this.guesses.get(id);
    if (guess) guess.isLikely = guess.version === account?.version;
    return account;
  }
}
