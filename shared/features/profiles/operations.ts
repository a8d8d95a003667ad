import type { AccountChange } from '../../api/change-account.ts';
import { findAccount, ifVisible } from '../../api/lookup.ts';
import type { ApiOptions, Operation } from '../../api/operation.ts';
import { Problem } from '../../contract/problems.ts';
import { isLostRace } from '../../kit/runtime/dynamo.ts';
import { retry } from '../../kit/runtime/retry.ts';
import type { Account } from '../../ledger/account.ts';
import { hasReservedName } from '../../ledger/ids.ts';
import { DamagedAccount } from '../../ledger/store/records.ts';
import { isRecordOf, leaveLedger, type ProfileRecord, profileOf } from './profile.ts';
import { confirmErased, getRecord, replaceRecord, takeOutOfLedger } from './store.ts';

export { isSameOpening, storeOpening } from './opening.ts';

/** Whoever opens the id of a lost account must leave its profile alone, since no restore would bring that back. */
function ownersAfterChange(record: ProfileRecord, account: Account): string[] | undefined {
  if (isRecordOf(record, account)) return record.owners;
  if (record.owners && account.ownerSince === undefined)
    throw new Problem('forbidden', `${account.id} has an earlier account's profile, which only an operator can erase`);
  return [String(account.owner)];
}

/** The record is written before the entry, and takes effect without it. */
export const changeProfile: AccountChange<'changeProfile'> = async ({ caller, account, body }, api) => {
  if (caller.id !== account.owner) throw new Problem('forbidden', "only an account's owner changes its profile");
  const record = await getRecord(api, account.id);
  const { name, metadata } = { ...profileOf(account, record), ...body };
  const owners = ownersAfterChange(record, account) ?? [caller.id];
  await replaceRecord(api, account.id, record, { owners, name: name ?? undefined, metadata: metadata ?? undefined });
  return leaveLedger(account, api.clock.now());
};

export const eraseProfile: Operation<'eraseProfile'> = async ({ caller, params: { id } }, api) => {
  let account: Account | undefined;
  try {
    account = ifVisible(caller, await findAccount(api, id));
  } catch (error) {
    // A damaged account cannot say who owns it, but an operator need not be its owner.
    if (!(error instanceof DamagedAccount && caller.isOperator)) throw error;
  }
  if (hasReservedName(id)) throw new Problem('forbidden', "an account of the bank's own has no profile");
  // An empty record, since with none the name in an older account's entries would count.
  const erased = await retry(api.clock, isLostRace, async () => {
    const record = await getRecord(api, id);
    const owners = account && !caller.isOperator ? ownersAfterChange(record, account) : undefined;
    const isDone = record.erasedAt && record.owners === owners;
    return isDone ? record : replaceRecord(api, id, record, { erasedAt: api.clock.now(), owners });
  });
  api.logger.info('profile erased', { account: id, by: caller.id });
  if (account) await retry(api.clock, isLostRace, () => takeOutOfLedger(api, account));
  await confirmErased(api, id, erased);
  return { status: 204, body: undefined };
};

/** A profile goes with its account, as the statements do. */
export async function beforeReassignment(api: ApiOptions, account: Account, owner: string): Promise<void> {
  const record = await getRecord(api, account.id);
  if (isRecordOf(record, account) && record.owners?.includes(owner) === false)
    await replaceRecord(api, account.id, record, { ...record, owners: [...record.owners, owner] });
}
