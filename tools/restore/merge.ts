// Which of a record's images stands: the furthest legal state, and of equals the one that was written last.
import type { Item } from '../../shared/kit/runtime/dynamo.ts';
import { UNFINISHED_INDEX } from '../../shared/kit/saga/unfinished-index.ts';
import { allStatesInOrder, FLOWS } from '../../shared/ledger/flows.ts';
import type { Image } from './history.ts';
import { askParts } from './parts.ts';

/** In the flows' tables a debit outranks a rejection: a credit may have been sent, and so the money may still arrive. */
const STATES = allStatesInOrder();
const rankOfState = (state: string): number => STATES.indexOf(state);

export function progressOf(transfer: Item): number {
  return Math.max(rankOfState(transfer.state), ...askParts((part) => part.progressOf?.(transfer, rankOfState)));
}

const revisionOf = (item: Item): number => Math.max(0, ...askParts((part) => part.revisionOf?.(item)));

export const SET_BY_STEPS: string[] = [
  ...['state', 'attempt', 'reason', 'debitedAt', 'endedAt', 'debitVersion', 'refundVersion'],
  ...['heldAt', 'captureAmount', 'decidedAt', 'capturedAt', UNFINISHED_INDEX.partitionKey, UNFINISHED_INDEX.sortKey],
  ...FLOWS.flatMap(({ fields }) => Object.keys(fields?.transfer ?? {})),
];

/** The first number counts most. */
export function highest<Value>(values: Value[], rankOf: (value: Value) => number[]): Value | undefined {
  const compare = (first: number[], second: number[]): number =>
    first.reduce((order, rank, position) => order || rank - Number(second[position]), 0);
  return values.toSorted((first, second) => compare(rankOf(first), rankOf(second))).at(-1);
}

/**
 * Of two entries that took one version, the later stays, since the entries after it were built on it. The money of the
 * other is posted again as a correction. But an account belongs to whoever opened it first.
 */
export function standingEntry(images: Image[]): Item | undefined {
  return highest(images, ({ item, first, last }) =>
    item.kind === 'opening' ? [0, -first] : [item.correctedBy ?? 0, last],
  )?.item;
}

export function standingTransfer(images: Image[]): Item | undefined {
  const furthest = highest(images, ({ item, last }) => [
    progressOf(item),
    Number(item.decidedAt !== undefined),
    Math.max(0, ...askParts((part) => part.tieBreakOf?.(item))),
    item.debitVersion ?? 0,
    item.refundVersion ?? item.releaseVersion ?? 0,
    revisionOf(item),
    item.attempt,
    last,
  ])?.item;
  if (furthest === undefined) return undefined;
  // A step that moved an altered transfer on carried the alteration along.
  const sameOrder = images.filter(({ item }) => item.fingerprint === furthest.fingerprint);
  const ordered = Object.entries(highest(sameOrder, ({ first }) => [-first])?.item ?? {});
  // A reply is sent again only for a higher attempt than its receipt has seen, which may be a rival's.
  const attempt = furthest.dueAt ? highest(images, ({ item }) => [item.attempt])?.item.attempt : furthest.attempt;
  return { ...furthest, ...Object.fromEntries(ordered.filter(([name]) => !SET_BY_STEPS.includes(name))), attempt };
}

export function standingReceipt(images: Image[]): Item | undefined {
  return highest(images, ({ item, last }) => [
    item.creditVersion ?? 0,
    revisionOf(item),
    // An earlier restore wrote it with both banks in view, and this one may see only the payee's.
    Number(item.reason === 'ledger_restored'),
    item.attempt,
    last,
  ])?.item;
}
