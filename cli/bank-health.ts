import { formatAmount } from '../shared/ledger/money.ts';
import { queueDepth } from '../shared/messaging/queue-depth.ts';
import { systemClock } from '../shared/runtime/clock.ts';
import { createDynamo } from '../shared/runtime/dynamo.ts';
import { createSqs } from '../shared/runtime/sqs.ts';
import { readTransfer, UnreadableRecord } from '../shared/store/records.ts';
import { UNFINISHED_SHARDS, unfinishedPages } from '../shared/store/unfinished.ts';
import { keysIn } from './buckets.ts';
import type { Bank, Queues } from './deployment.ts';

export interface QueueHealth {
  backlog: number;
  deadLetters: number;
}

/** Its dead letters include failed stream batches. */
export interface BankHealth extends QueueHealth {
  /** Transfers from this bank that have not ended. */
  unfinished: number;
  /** By currency: what has been debited here, and not yet settled or refunded. */
  inFlight: Record<string, string>;
}

export async function queueHealthOf({ queueUrl, deadLetterQueueUrl }: Queues): Promise<QueueHealth> {
  const sqs = createSqs();
  const [queue, parked] = await Promise.all([queueDepth(sqs, queueUrl), queueDepth(sqs, deadLetterQueueUrl)]);
  return { backlog: queue.waiting + queue.hidden, deadLetters: parked.waiting + parked.hidden };
}

export async function healthOf(bank: Bank): Promise<BankHealth> {
  const [{ backlog, deadLetters }, batches, transfers] = await Promise.all([
    queueHealthOf(bank),
    keysIn(bank.failedBatchBucket),
    unfinishedOf(bank),
  ]);
  return { backlog, deadLetters: deadLetters + batches.length, ...transfers };
}

async function unfinishedOf({ tableName }: Bank): Promise<Pick<BankHealth, 'unfinished' | 'inFlight'>> {
  const table = { dynamo: createDynamo(), name: tableName };
  const sums = new Map<string, bigint>();
  let unfinished = 0;
  const addShard = async (shard: number): Promise<void> => {
    for await (const page of unfinishedPages(table, systemClock, shard)) {
      unfinished += page.length;
      for (const record of page) {
        try {
          const { state, terms } = readTransfer(record);
          if (state === 'debited') sums.set(terms.currency, (sums.get(terms.currency) ?? 0n) + terms.amount);
        } catch (error) {
          // The audit reports it. The status must still show on a bad day.
          if (!(error instanceof UnreadableRecord)) throw error;
        }
      }
    }
  };
  await Promise.all(UNFINISHED_SHARDS.map(addShard));
  return {
    unfinished,
    inFlight: Object.fromEntries(
      [...sums].sort().map(([currency, units]) => [currency, formatAmount(units, currency)]),
    ),
  };
}
