import { findAccount, tableOfAccount, tableOfBank } from '../../api/lookup.ts';
import type { ApiOptions, Operation } from '../../api/operation.ts';
import { isElsewhere } from '../../api/other-regions.ts';
import { ifAvailable } from '../../kit/cache/cache.ts';
import type { CacheAside } from '../../kit/cache/cache-aside.ts';
import { allOrThrow } from '../../kit/runtime/concurrent.ts';
import { dayOf } from '../../kit/runtime/time.ts';
import type { Account } from '../../ledger/account.ts';
import { bankOf } from '../../ledger/bank-of.ts';
import { accountCache } from './accounts.ts';
import { ActivityCounts } from './activity.ts';

export const getActivity: Operation<'getActivity'> = async ({ query }, { cache, clock, tables }) => {
  const day = query.day ?? dayOf(clock.now());
  const banks = await ifAvailable(
    allOrThrow([...tables.values()].map(({ name }) => new ActivityCounts(cache, name, clock).read(day, query.limit))),
  );
  // No account is at two banks, so the counts add up.
  const activeAccounts = banks?.reduce((sum, bank) => sum + bank.activeAccounts, 0) ?? null;
  const busiest = (banks ?? []).flatMap((bank) => bank.busiest).sort((first, second) => second.entries - first.entries);
  const trustedSince = banks
    ?.map(({ since }) => since)
    .sort()
    .at(-1);
  const isComplete = trustedSince !== undefined && dayOf(trustedSince) < day;
  const since = trustedSince && dayOf(trustedSince) === day ? trustedSince : undefined;
  return { status: 200, body: { day, activeAccounts, isComplete, since, busiest: busiest.slice(0, query.limit) } };
};

/** The edge has sent it to that bank's Region, whose cache counts only its own banks. */
export const getActivityAtBank: Operation<'getActivityAtBank'> = async (request, api) => {
  const tables = new Map([...api.tables].filter(([bank]) => !isElsewhere(api, bank)));
  tableOfBank({ tables }, request.params.id);
  return getActivity(request, { ...api, tables });
};

/** The cache of the bank that an account id names, if that is in this Region. Nothing would keep another's fresh. */
export function cacheOfAccount(api: ApiOptions, id: string): CacheAside<Account> | undefined {
  const table = isElsewhere(api, bankOf(id)) ? undefined : tableOfAccount(api, id);
  return (
    table &&
    accountCache({ cache: api.cache, clock: api.clock, tableName: table.name, load: (id) => findAccount(api, id) })
  );
}
