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

export async function findAccount({ tables }: ApiOptions, id: string): Promise<Account | undefined> {
  const table = AccountId.safeParse(id).success ? tables.get(bankOf(id)) : undefined;
  return table && getAccount(table, id);
}

/** Someone else's account looks exactly like one that does not exist. */
export async function visibleAccount(api: ApiOptions, caller: Caller, id: string): Promise<Account> {
  const account = await findAccount(api, id);
  if (account === undefined || !maySeeAccount(caller, account))
    throw new Refusal('not_found', 'there is no such account');
  return account;
}
