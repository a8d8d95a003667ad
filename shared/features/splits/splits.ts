// A split pays several payees, or none of them. It is an orchestrated saga: each leg is a hold, which knows nothing of
// the others, and one orchestrator looks at them all whenever one has changed, and says what happens next.
//
//   the legs                       the orchestrator
//   all accepted               ->  sets the money of all aside, or rejects all
//   one declined, or too late  ->  voids each of the others as it becomes held      (the compensation)
//   all held                   ->  captures all, or waits for the payer to decide   (the pivot)
//
// The legs share one bank's table, so one transaction changes them all. They are the saga's state, and the
// orchestrator keeps none of its own.
//
// A leg of zero keeps its place in the list and takes no other part. It ends when the others' money is set aside.

import * as z from 'zod';
import type { Timestamp } from '../../kit/runtime/time.ts';
import { accept, isSameOrder } from '../../ledger/acceptance.ts';
import { type Account, accountAfter } from '../../ledger/account.ts';
import { bankOf } from '../../ledger/bank-of.ts';
import type { Decision } from '../../ledger/flow.ts';
import { fingerprintOf, flowOf } from '../../ledger/flows.ts';
import { digest, SplitId, transferId } from '../../ledger/ids.ts';
import { parseAmountOrZero } from '../../ledger/money.ts';
import { Refusal } from '../../ledger/refusal.ts';
import { isFinal, type Order, type Step, type Transfer } from '../../ledger/transfer.ts';
import type { Ending } from '../holds/flow.ts';
import { CANCELLED, mayEnd } from '../holds/holds.ts';
import { type Leg, type LegTerms, MOST_LEGS, type SplitTerms } from './flow.ts';

export type LegOrder = Pick<Order, 'to' | 'amount' | 'reference' | 'metadata'>;
export type SplitOrder = Omit<Order, keyof LegOrder> & { legs: LegOrder[] };

export function splitIdOf(payerId: string, idempotencyKey: string): string {
  return transferId(payerId, idempotencyKey).replace('-', '-split-');
}

/** The first leg has the id that the key gives a plain transfer, so one key cannot make both. */
export function legId(splitId: string, position: number): string {
  return position === 0 ? splitId.replace('-split-', '-') : `${bankOf(splitId)}-${digest([splitId, position])}`;
}

export function legIds({ id, size }: SplitTerms): string[] {
  return Array.from({ length: size }, (_, position) => legId(id, position));
}

export function isSplitId(id: string): boolean {
  return SplitId.safeParse(id).success;
}

/** What to search for: a transfer's own id, or a split's with that of each leg that it could have. */
export function idsUnder(id: string): string[] {
  return isSplitId(id) ? [id, ...legIds({ id, size: MOST_LEGS })] : [id];
}

/** After a restore, a leg's id may belong to another order which was given the same key. */
export function isLegBeside(known: LegTerms, other: Transfer): other is Leg {
  const { id, from, to, amount, currency, expiresAt } = known;
  return fingerprintOf({ ...other.terms, id, from, to, amount, currency, expiresAt }) === fingerprintOf(known);
}

export function withoutZeroLegs<Each extends Transfer>(legs: Each[]): Each[] {
  return legs.filter(({ terms }) => terms.amount > 0n);
}

export function acceptSplit(payer: Account, { legs, ...order }: SplitOrder, now: Timestamp): Leg[] {
  const id = splitIdOf(payer.id, order.idempotencyKey);
  const split = { id, size: legs.length, isHold: order.hold || undefined };
  const holds = legs.map((leg, position): Leg => {
    const hold = accept(payer, { ...order, ...leg }, now, parseAmountOrZero);
    return { ...hold, terms: { ...hold.terms, kind: 'leg', id: legId(id, position), split } };
  });
  if (withoutZeroLegs(holds).length === 0)
    throw new Refusal('invalid_amount', 'at least one leg must be more than zero');
  return holds;
}

export function isSameSplit(first: Transfer[], repeat: Leg[]): boolean {
  return first.length === repeat.length && first.every((leg, at) => isSameOrder(leg, repeat[at] as Leg));
}

export type LegEnding = { leg: Leg; ending: Ending };

/** The leg is void, but as a part of its split's capture. */
const CAPTURE_OF_ZERO: Ending = { captureAmount: 0n, voidReason: 'nothing_to_pay' };

/** By default, all of each leg. */
export function captureOf(legs: Leg[], amounts?: string[]): LegEnding[] {
  if (amounts && amounts.length !== legs.length)
    throw new Refusal('invalid_amount', `the split has ${legs.length} legs, so it needs ${legs.length} amounts`);
  const endings = legs.flatMap((leg, position): LegEnding[] => {
    const { amount, currency } = leg.terms;
    const captureAmount = amounts ? parseAmountOrZero(String(amounts[position]), currency) : amount;
    if (captureAmount > 0n) return [{ leg, ending: { captureAmount } }];
    return amount > 0n ? [{ leg, ending: CAPTURE_OF_ZERO }] : [];
  });
  if (endings.every(({ ending }) => ending.captureAmount === 0n))
    throw new Refusal('invalid_amount', 'at least one amount must be more than zero; to pay nobody, void the split');
  return endings;
}

export function voidOf(legs: Leg[]): LegEnding[] {
  return withoutZeroLegs(legs).map((leg) => ({ leg, ending: CANCELLED }));
}

/** Says whether the payer's request is still to be stored. A repeat of the one that stands is not. */
export function mayEndSplit(payer: Account, legs: Leg[], wanted: LegEnding[], now: Timestamp): boolean {
  if (!legs[0]?.terms.split.isHold) throw new Refusal('not_held', 'this split is not a hold');
  const state = stateOfSplit(legs);
  if (state === 'accepted' || state === 'debited') throw new Refusal('not_held', `the split is ${state}, and not held`);
  const reason = reasonOfSplit(legs);
  if (reason && reason !== wanted[0]?.ending.voidReason)
    throw new Refusal('hold_ended', `the split is void: ${reason}`);
  return wanted.map(({ leg, ending }) => mayEnd(payer, leg, ending, now)).includes(true);
}

type Debit = { step: Step; decision: Decision };

/** What the orchestrator does. Each is one transaction, which holds only if its legs are still as they were read. */
export type Command =
  | { kind: 'reserve'; debits: Debit[] }
  | { kind: 'capture' | 'void'; endings: LegEnding[] }
  | { kind: 'await payer'; legs: Leg[] };

const EXPIRED: Ending = { captureAmount: 0n, voidReason: 'expired' };

/** By id. They are needed only while a leg is `accepted`. */
export type Payers = ReadonlyMap<string, Account | undefined>;

export function orchestrate(payers: Payers, ordered: Leg[], now: Timestamp): Command | undefined {
  const { split, expiresAt } = (ordered[0] as Leg).terms;
  const legs = withoutZeroLegs(ordered);
  // That is all of them or none, unless a restore has taken one back. It then catches up with the others.
  const accepted = ordered.filter(({ state }) => state === 'accepted');
  if (accepted.length > 0) {
    const debits = reserve(payers, withoutZeroLegs(accepted), now);
    return { kind: 'reserve', debits: [...debits, ...rejectZeroLegs(accepted)] };
  }

  const undecided = legs.filter(({ state, captureAmount }) => state === 'held' && captureAmount === undefined);
  if (undecided.length === 0 || legs.some(isCaptured)) return undefined;
  // The held legs can be voided without waiting for the rest, since a split with a failed leg is never captured.
  const ending = now >= expiresAt ? EXPIRED : cannotBeWhole(ordered) && failureOf(ordered);
  if (ending) return { kind: 'void', endings: undecided.map((leg) => ({ leg, ending })) };

  const areAllHeld = undecided.length === legs.length;
  if (!areAllHeld) return undefined;
  if (split.isHold) return legs.some(({ readyAt }) => readyAt) ? undefined : { kind: 'await payer', legs };
  return { kind: 'capture', endings: captureOf(undecided) };
}

function failureOf(legs: Leg[]): Ending {
  const { voidReasonFor } = flowOf((legs[0] as Leg).terms);
  return { captureAmount: 0n, voidReason: voidReasonFor?.(reasonOfSplit(legs)) ?? 'split_failed' };
}

/** Leg by leg, two splits that race could each take a part of the money, and both fail. */
function reserve(payers: Payers, legs: Leg[], now: Timestamp): Debit[] {
  const accounts = new Map(payers);
  const debits = legs.map(debitStepOf).map((step) => {
    const decision = flowOf(step.terms).decide(accounts.get(step.terms.from), step, now);
    if (decision.entry) accounts.set(step.terms.from, accountAfter(decision.entry));
    return { step, decision };
  });
  const rejection = debits.find(({ decision }) => decision.outcome === 'rejected')?.decision;
  return rejection ? debits.map(({ step }) => ({ step, decision: rejection })) : debits;
}

function rejectZeroLegs(legs: Leg[]): Debit[] {
  const decision: Decision = { outcome: 'rejected', reason: 'nothing_to_pay' };
  return legs.filter(({ terms }) => terms.amount === 0n).map((leg) => ({ step: debitStepOf(leg), decision }));
}

function debitStepOf({ terms, priority, attempt, ownerSince }: Leg): Step {
  return { kind: 'debit', terms, priority, attempt, ownerSince };
}

function isCaptured({ captureAmount = 0n, voidReason }: Leg): boolean {
  return captureAmount > 0n || voidReason === CAPTURE_OF_ZERO.voidReason;
}

function hasFailed({ state, voidReason }: Leg): boolean {
  return state === 'rejected' || state === 'refunded' || voidReason !== undefined;
}

/** A leg is missing only after a restore, if its key was used again for another order. */
function cannotBeWhole(legs: Leg[]): boolean {
  return withoutZeroLegs(legs).some(hasFailed) || legs.length !== legs[0]?.terms.split.size;
}

export const SplitState = z.enum(['accepted', 'debited', 'held', 'captured', 'settled', 'voiding', 'voided']);
export type SplitState = z.infer<typeof SplitState>;

export function stateOfSplit(ordered: Leg[]): SplitState {
  const legs = withoutZeroLegs(ordered);
  const haveEnded = legs.every(({ state }) => isFinal(state));
  const areAll = (state: Transfer['state']): boolean => legs.every((leg) => leg.state === state);
  if (legs.some(isCaptured)) return haveEnded ? 'settled' : 'captured';
  if (cannotBeWhole(ordered)) return haveEnded ? 'voided' : 'voiding';
  if (areAll('held') && legs[0]?.terms.split.isHold) return 'held';
  return areAll('accepted') ? 'accepted' : 'debited';
}

/** The cause, and not what it did to the other legs. */
export function reasonOfSplit(legs: Leg[]): Transfer['reason'] {
  if (legs.some(isCaptured)) return undefined;
  const reasons = withoutZeroLegs(legs).flatMap(({ reason, voidReason }) => reason ?? voidReason ?? []);
  return reasons.find((reason) => reason !== 'split_failed') ?? reasons[0];
}
