import { Problem } from '../contract/problems.ts';
import { isStopped, type Mark, readBesideMarks } from '../journal/quarantine.ts';
import { allOrThrow, mapConcurrently } from '../kit/runtime/concurrent.ts';
import type { Table } from '../kit/runtime/dynamo.ts';
import { type Caller, maySeeAccount } from '../ledger/access.ts';
import type { Account } from '../ledger/account.ts';
import { bankOf } from '../ledger/bank-of.ts';
import { AccountId } from '../ledger/ids.ts';
import { Refusal } from '../ledger/refusal.ts';
import { getAccount } from '../ledger/store/accounts.ts';
import { DamagedAccount } from '../ledger/store/records.ts';
import type { ApiOptions } from './operation.ts';

type FoundAccounts = Map<string, Account | undefined>;

/** All that it takes to read accounts, so that a function other than the API can do so in the same way. */
export type Ledgers = Pick<ApiOptions, 'tables' | 'quarantine' | 'clock'>;

/** The table of the bank that an account id or a transfer id names. */
export function tableOf({ tables }: Ledgers, id: string): Table {
  const table = tables.get(bankOf(id));
  if (table === undefined) {
    throw new Refusal(
      'unknown_bank',
      `there is no bank "${bankOf(id)}"; the banks are ${[...tables.keys()].join(', ')}`,
    );
  }
  return table;
}

/** For a route that has the bank in its path. */
export function tableOfBank({ tables }: Pick<Ledgers, 'tables'>, bank: string): Table {
  const table = tables.get(bank);
  if (table === undefined) throw new Problem('not_found', 'there is no such bank; /v1/banks lists them');
  return table;
}

export function tableOfAccount({ tables }: Ledgers, id: string): Table | undefined {
  return AccountId.safeParse(id).success ? tables.get(bankOf(id)) : undefined;
}

/** From the table, consistently. */
export async function findAccount(api: Ledgers, id: string): Promise<Account | undefined> {
  return (await findAccounts(api, [id])).get(id);
}

/** By id, with one read for each, however often it is named. */
export async function findAccounts(api: Ledgers, ids: string[]): Promise<FoundAccounts> {
  const [, accounts] = await findWithMarks(api, ids);
  return accounts;
}

/** Also gives the marks of the accounts' banks. They serve for any account that is read afterwards. */
export function findWithMarks(api: Ledgers, ids: string[]): Promise<[Mark[], FoundAccounts]> {
  const possible = [...new Set(ids)].filter((id) => tableOfAccount(api, id));
  const read = async (): Promise<FoundAccounts> =>
    new Map(await mapConcurrently(possible, async (id) => [id, await getAccount(tableOf(api, id), id)] as const));
  return readBesideMarks(api.clock, () => refuseQuarantined(api, possible), read);
}

/** A damaged account may show the wrong owner or balance, or look as if it had never been opened. */
export async function refuseQuarantined({ quarantine }: Ledgers, ids: string[]): Promise<Mark[]> {
  const marks = await allOrThrow([...new Set(ids.map(bankOf))].map((bank) => quarantine.marksOf(bank)));
  const stopped = ids.find((id) => isStopped(marks.flat(), id));
  if (stopped) throw new DamagedAccount(`${stopped} is in quarantine`);
  return marks.flat();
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
