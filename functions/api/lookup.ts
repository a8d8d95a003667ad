import { accountCache } from '../../shared/cache/accounts.ts';
import type { CacheAside } from '../../shared/cache/cache-aside.ts';
import { type Caller, maySeeAccount } from '../../shared/ledger/access.ts';
import type { Account } from '../../shared/ledger/account.ts';
import { AccountId, bankOf } from '../../shared/ledger/ids.ts';
import { Refusal } from '../../shared/ledger/refusal.ts';
import { getAccount } from '../../shared/store/accounts.ts';
import type { BankTable } from '../../shared/store/bank-table.ts';
import type { ApiOptions } from './operation.ts';

/** The table of the bank that an account id or a transfer id names. */
export function tableOf({ tables }: ApiOptions, id: string): BankTable {
  const table = tables.get(bankOf(id));
  if (table === undefined) {
    throw new Refusal(
      'unknown_bank',
      `there is no bank "${bankOf(id)}"; the banks are ${[...tables.keys()].join(', ')}`,
    );
  }
  return table;
}

function tableOfAccount({ tables }: ApiOptions, id: string): BankTable | undefined {
  return AccountId.safeParse(id).success ? tables.get(bankOf(id)) : undefined;
}

/** From the table, consistently. */
export async function findAccount(api: ApiOptions, id: string): Promise<Account | undefined> {
  const table = tableOfAccount(api, id);
  return table && getAccount(table, id);
}

/** The cache of the bank that an account id names, if it names one. */
export function cacheOfAccount(api: ApiOptions, id: string): CacheAside<Account> | undefined {
  const table = tableOfAccount(api, id);
  return (
    table &&
    accountCache({ cache: api.cache, clock: api.clock, tableName: table.name, load: (id) => getAccount(table, id) })
  );
}

/** Someone else's account looks exactly like one that does not exist. */
export function ifVisible(caller: Caller, account: Account | undefined): Account {
  if (account === undefined || !maySeeAccount(caller, account))
    throw new Refusal('not_found', 'there is no such account');
  return account;
}

export async function visibleAccount(api: ApiOptions, caller: Caller, id: string): Promise<Account> {
  return ifVisible(caller, await findAccount(api, id));
}
