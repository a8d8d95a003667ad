// Which accounts were busy on one day. It is written behind from the stream, and only operators' eyes depend on it.
import type { Entry } from '../ledger/account.ts';
import { AccountId } from '../ledger/ids.ts';
import { DAY_MS, dayOf } from '../ledger/time.ts';
import { type Cache, DROP_FOREIGN } from './cache.ts';

const KEPT_MS = 2 * DAY_MS;

const DROP_FOREIGN_KEYS = `${DROP_FOREIGN}
for position, kind in ipairs({'hash', 'zset', 'string'}) do dropForeign(KEYS[position], kind, ${KEPT_MS}) end
if type(redis.pcall('PFCOUNT', KEYS[3])) ~= 'number' then redis.call('DEL', KEYS[3]) end`;

// An increment would count a replayed record twice. Versions have no gaps, so the day's count is the
// distance from its lowest version to its highest, and those are the same in any order and however often seen.
const RECORD = `${DROP_FOREIGN_KEYS}
for at = 1, #ARGV, 2 do
  local account, version = ARGV[at], tonumber(ARGV[at + 1])
  local lowest = math.min(version, tonumber(redis.call('HGET', KEYS[1], account .. ' lowest')) or version)
  local highest = math.max(version, tonumber(redis.call('HGET', KEYS[1], account .. ' highest')) or version)
  redis.call('HSET', KEYS[1], account .. ' lowest', lowest, account .. ' highest', highest)
  redis.call('ZADD', KEYS[2], 'GT', highest - lowest + 1, account)
  redis.call('PFADD', KEYS[3], account)
end
for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, ${KEPT_MS}) end`;

const READ = `${DROP_FOREIGN_KEYS}
return {redis.call('PFCOUNT', KEYS[3]), redis.call('ZRANGE', KEYS[2], 0, ARGV[1] - 1, 'REV', 'WITHSCORES')}`;

export interface Activity {
  /** An estimate: a HyperLogLog counts any number of accounts in 12 KB, with a standard error of 0.81%. */
  activeAccounts: number;
  busiest: { account: string; entries: number }[];
}

function keysOf(tableName: string, day: string): [string, string, string] {
  const stem = `giro:activity:{${tableName}:${day}}`;
  return [`${stem}:versions`, `${stem}:busiest`, `${stem}:active`];
}

/** One call for each day that the entries fall on, however many they are. */
export async function recordActivity(cache: Cache, tableName: string, entries: Entry[]): Promise<void> {
  for (const day of new Set(entries.map(({ at }) => dayOf(at)))) {
    const pairs = entries.filter(({ at }) => dayOf(at) === day).flatMap(({ account }) => [account.id, account.version]);
    await cache.run(RECORD, keysOf(tableName, day), pairs);
  }
}

export async function readActivity(cache: Cache, tableName: string, day: string, limit: number): Promise<Activity> {
  const [activeAccounts, scores] = (await cache.run(READ, keysOf(tableName, day), [limit])) as [number, string[]];
  const pairs = scores.flatMap((account, at) => (at % 2 === 0 ? [{ account, entries: Number(scores[at + 1]) }] : []));
  return {
    activeAccounts,
    busiest: pairs.filter(({ account, entries }) => AccountId.safeParse(account).success && Number.isInteger(entries)),
  };
}
