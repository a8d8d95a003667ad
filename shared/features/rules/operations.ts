import type { AccountChange } from '../../api/change-account.ts';
import { tableOf, visibleAccount } from '../../api/lookup.ts';
import { Conflict } from '../../kit/runtime/dynamo.ts';
import { dayOf } from '../../kit/runtime/time.ts';
import { parseAmountOrZero } from '../../ledger/money.ts';
import { setRules } from './changes.ts';
import { countOf, readPayments } from './day-count.ts';
import { todayOf, withRules } from './keeper.ts';

export const changeRules: AccountChange<'changeRules'> = async ({ caller, account, body: { rules } }, api) => {
  function unitsOf(decimal: string | null | undefined): bigint | false | undefined {
    if (typeof decimal !== 'string') return decimal === null ? false : undefined;
    return (decimal.startsWith('-') ? -1n : 1n) * parseAmountOrZero(decimal.replace('-', ''), account.currency);
  }
  const receiveOnly = rules.receiveOnly === null ? false : rules.receiveOnly;
  const asked = { floor: unitsOf(rules.floor), dailyLimit: unitsOf(rules.dailyLimit), receiveOnly };
  const now = api.clock.now();
  const entry = setRules(caller, account, asked, now);
  if (entry?.account.rules?.dailyLimit === undefined || account.rules?.dailyLimit !== undefined) return entry;
  const [table, day] = [tableOf(api, account.id), dayOf(entry.at)];
  if (account.rules?.spent?.day === day) return entry;

  // The count begins here. A teller may post while a long day is read, so a second, short read catches up with it.
  const earlier = await readPayments(table, account, { day }, api.clock);
  const current = await visibleAccount(api, caller, account.id);
  // After a conflict, the whole change runs again.
  if (todayOf(current, now) !== day) throw new Conflict(`${account.id} has begun a new day`);
  const since = await readPayments(table, current, { day, after: account.version }, api.clock);
  const counted = withRules(current, { ...current.rules, spent: countOf(day, [...since, ...earlier]) });
  const change = setRules(caller, counted, asked, now);
  if (change === undefined) throw new Conflict(`another request has set the same rules for ${account.id}`);
  return change;
};
