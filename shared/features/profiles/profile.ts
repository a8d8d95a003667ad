// An account's name and metadata are its profile. A ledger forgets nothing, so the profile is a record outside it.
// An account of an earlier release has its profile in its entries, until its first renaming or erasure.
import * as z from 'zod';
import { Timestamp } from '../../kit/runtime/time.ts';
import { Account, type Entry, nextEntry } from '../../ledger/account.ts';

export type Profile = Pick<Account, 'name' | 'metadata'>;

export const ProfileRecord = Account.pick({ name: true, metadata: true }).extend({
  /** Rises with each write. */
  version: z.int().nonnegative(),
  /** For whom it counts. A stranger who opens the id of a lost account is not among them. An operator erases for all. */
  owners: z.array(z.string()).optional(),
  erasedAt: Timestamp.optional(),
});
export type ProfileRecord = z.infer<typeof ProfileRecord>;

export const CACHED_FOR_MS = 30_000;

export const NO_RECORD: ProfileRecord = { version: 0 };
/** Only an opening writes this version. So a higher one says that the profile may not be the one it was opened with. */
export const OPENING_VERSION = 1;

export function isRecordOf({ version, owners }: ProfileRecord, { owner = '' }: Account): boolean {
  return version > NO_RECORD.version && (owners?.includes(owner) ?? true);
}

export function profileOf(account: Account, record: ProfileRecord): Profile {
  const { name, metadata } = isRecordOf(record, account) ? record : account;
  return { name, metadata };
}

export function hasProfile({ name, metadata }: Profile): boolean {
  return name !== undefined || metadata !== undefined;
}

export function withoutProfile({ name: _name, metadata: _metadata, ...rest }: Account): Account {
  return rest;
}

/** After this entry, no entry of the account repeats its profile. Gives none if that is so already. */
export function leaveLedger(account: Account, now: Timestamp): Entry | undefined {
  return hasProfile(account) ? nextEntry(withoutProfile(account), { kind: 'profile', amount: 0n, at: now }) : undefined;
}
