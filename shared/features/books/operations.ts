import { viewAccount } from '../../api/account-view.ts';
import { tableOfBank } from '../../api/lookup.ts';
import type { Operation } from '../../api/operation.ts';
import { Problem } from '../../contract/problems.ts';
import { isBankStopped } from '../../journal/quarantine.ts';
import { mapConcurrently } from '../../kit/runtime/concurrent.ts';
import { END_OF_TIME, earliest } from '../../kit/runtime/time.ts';
import { bankOf } from '../../ledger/bank-of.ts';
import { DamagedAccount } from '../../ledger/store/records.ts';
import { accountsPage } from './account-list.ts';
import { cursorOf } from './cursor.ts';
import { booksPage } from './trial-balance.ts';

export const listBankAccounts: Operation<'listBankAccounts'> = async ({ caller, params: { id: bank }, query }, api) => {
  const { limit, cursor } = query;
  const table = tableOfBank(api, bank);
  if (cursor && bankOf(cursor.id) !== bank) throw new Problem('invalid_request', "cursor: it is another bank's");
  const marks = await api.quarantine.marksOf(bank);
  if (isBankStopped(marks, bank)) throw new DamagedAccount(`the bank ${bank} is stopped`);
  const marked = new Set(marks.flatMap(({ account }) => account ?? []));

  const { rows, next } = await accountsPage({ bank, table, clock: api.clock }, limit, cursor);
  const whole = rows.flatMap(({ id, account }) => (account && !marked.has(id) ? [account] : []));
  const lacking = rows.filter(({ id, account }) => account === undefined || marked.has(id)).map(({ id }) => id);
  // An account whose opening is lost is on no page, so the first one names all that are in quarantine.
  const unavailable = [...new Set([...lacking, ...(cursor ? [] : marked)])].sort();
  return {
    status: 200,
    body: {
      items: await mapConcurrently(whole, (account) => viewAccount(api, caller, account)),
      next: next && cursorOf(next),
      unavailable: unavailable.length > 0 ? unavailable : undefined,
    },
  };
};

export const getBooks: Operation<'getBooks'> = async ({ params: { id: bank }, query }, api) => {
  tableOfBank(api, bank);
  if (query.cursor && !query.at) throw new Problem('invalid_request', "at: with a cursor, give the first page's");
  const at = earliest(query.at ?? END_OF_TIME, api.clock.now());
  const { next, ...page } = await booksPage(api, { bank, at, after: query.cursor });
  return { status: 200, body: { at, banks: [...api.tables.keys()], ...page, next: next && cursorOf(next) } };
};
