import { dayOf } from '../../shared/ledger/time.ts';
import * as replica from '../../shared/report/account-transfers.ts';
import { readTotals } from '../../shared/report/totals.ts';
import { visibleAccount } from './lookup.ts';
import type { Operation } from './operation.ts';

export const listTransfers: Operation<'listTransfers'> = async ({ caller, params, query: { limit, cursor } }, api) => {
  // The ledger says whose the account is, and the replica only what happened to it.
  const { id } = await visibleAccount(api, caller, params.id);
  return { status: 200, body: await replica.listTransfers(api.report, id, { limit, before: cursor }) };
};

export const getTotals: Operation<'getTotals'> = async ({ query }, { report, clock }) => {
  const day = query.day ?? dayOf(clock.now());
  return { status: 200, body: { day, items: await readTotals(report, day) } };
};
