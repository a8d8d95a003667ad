import { functionName } from '../../shared/deployment.ts';
import { allOrThrow } from '../../shared/runtime/concurrent.ts';
import { type Deployment, functionNamed } from '../deployment.ts';
import { Failure } from '../failure.ts';
import { withUndo } from '../undo.ts';
import type { DeadLetterStore, HeldLetter } from './dead-letter.ts';
import { failedBatches } from './failed-batches.ts';
import { parkedMessages } from './parked-messages.ts';

/** A dead letter is selected if it meets all that is given. */
export interface Selection {
  ids?: string[];
  bank?: string;
  queue?: string;
  reason?: string;
  transfer?: string;
}

export interface Selected {
  held: HeldLetter[];
  isComplete: boolean;
  interrupted: AbortSignal;
}

function storesOf(deployment: Deployment, { bank, queue }: Selection): DeadLetterStore[] {
  const all = deployment.banks.flatMap((each) => [
    parkedMessages(`${each.name}-steps`, each),
    failedBatches(
      `${each.name}-stream`,
      each.failedBatchBucket,
      functionNamed(deployment, functionName('relay', each.name)),
    ),
  ]);
  all.push(...deployment.subscribers.map((subscriber) => parkedMessages(subscriber.name, subscriber)));
  const stores = all.filter(
    (store) =>
      (queue === undefined || store.queue === queue) && (bank === undefined || store.queue.startsWith(`${bank}-`)),
  );
  if (stores.length === 0)
    throw new Failure(`No queue matches. The queues are: ${all.map((store) => store.queue).join(', ')}`);
  return stores;
}

/** Holds the selected dead letters, oldest first, while `act` runs. Whatever happens, the rest go back. */
export function withDeadLetters<Result>(
  deployment: Deployment,
  selection: Selection,
  act: (selected: Selected) => Promise<Result>,
): Promise<Result> {
  const { ids = [], reason, transfer } = selection;
  return withUndo(async (undo, interrupted) => {
    const stores = storesOf(deployment, selection);
    for (const store of stores) undo(store.release);
    const taken = await allOrThrow(stores.map((store) => store.take()));
    const held = taken
      .flatMap((each) => each.held)
      .filter(({ letter }) => ids.length === 0 || ids.includes(letter.id))
      .filter(({ letter }) => reason === undefined || letter.reason.toLowerCase().includes(reason.toLowerCase()))
      .filter(({ letter }) => transfer === undefined || letter.transferIds.includes(transfer))
      .sort((first, second) => first.letter.parkedAt.localeCompare(second.letter.parkedAt));
    const unknown = ids.find((id) => !held.some(({ letter }) => letter.id === id));
    if (unknown !== undefined) throw new Failure(`There is no dead letter ${unknown}. Nothing was changed.`);
    interrupted.throwIfAborted();
    return act({ held, interrupted, isComplete: taken.every((each) => each.isComplete) });
  });
}
