import { formatAmount } from '../shared/ledger/money.ts';
import { queueDepth } from '../shared/messaging/queue-depth.ts';
import { systemClock } from '../shared/runtime/clock.ts';
import { createDynamo } from '../shared/runtime/dynamo.ts';
import { createSqs } from '../shared/runtime/sqs.ts';
import { readTransfer, UnreadableRecord } from '../shared/store/records.ts';
import { UNFINISHED_SHARDS, unfinishedPages } from '../shared/store/unfinished.ts';
import { keysIn } from './buckets.ts';
import type { Bank } from './deployment.ts';

export interface BankHealth {
  /** Steps in its queue. */
  backlog: number;
  /** Parked messages and failed stream batches. */
  deadLetters: number;
  /** Transfers from this bank that have not ended. */
  unfinished: number;
  /** By currency: what has been debited here, and not yet settled or refunded. */
  inFlight: Record<string, string>;
}

export async function healthOf(bank: Bank): Promise<BankHealth> {
  const sqs = createSqs();
  const [queue, parked, batches, transfers] = await Promise.all([
    queueDepth(sqs, bank.queueUrl),
    queueDepth(sqs, bank.deadLetterQueueUrl),
    keysIn(bank.failedBatchBucket),
    unfinishedOf(bank),
  ]);
  return {
    backlog: queue.waiting + queue.hidden,
    deadLetters: parked.waiting + parked.hidden + batches.length,
    ...transfers,
  };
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
