import type { Logger } from '@aws-lambda-powertools/logger';
import type { SQSClient } from '@aws-sdk/client-sqs';
import { later } from '../../shared/ledger/time.ts';
import type { LaneLayout } from '../../shared/routing/lanes.ts';
import type { Routing } from '../../shared/routing/route.ts';
import type { Clock } from '../../shared/runtime/clock.ts';
import { allOrThrow } from '../../shared/runtime/concurrent.ts';
import { type Item, isPassingFault } from '../../shared/runtime/dynamo.ts';
import { backoffMs } from '../../shared/runtime/retry.ts';
import type { BankTable } from '../../shared/store/bank-table.ts';
import { recordName } from '../../shared/store/keys.ts';
import { readTransfer } from '../../shared/store/records.ts';
import { raiseAttempt, UNFINISHED_SHARDS, unfinishedPages } from '../../shared/store/unfinished.ts';
import { Allowance } from './allowance.ts';

export interface WatchdogOptions {
  bank: string;
  table: BankTable;
  sqs: SQSClient;
  /** It reads the lanes' depths, and sends nothing. */
  layout: LaneLayout;
  routing(): Promise<Routing>;
  overdueAfterMs: number;
  clock: Clock;
  logger: Logger;
}

export interface Round {
  /** Transfers whose step was asked for again. */
  repeated: number;
  /** Overdue transfers that were left for a later round, because a bank is busy. */
  spared: number;
  /** Transfers that cannot be read or raised. */
  failed: number;
  oldestOverdueMs: number;
}

/**
 * Asks again for the step of every overdue transfer, which heals any lost message. It decides nothing about money.
 * A raised transfer is not due for a while, so a round that runs out of time needs no bookmark.
 */
export async function watch(options: WatchdogOptions, hasTime: () => boolean): Promise<Round> {
  const { bank, table, sqs, layout, overdueAfterMs, clock, logger } = options;
  const betweenAttempts = { firstMs: 2 * overdueAfterMs, longestMs: 6 * overdueAfterMs };
  const allowance = await Allowance.measure({ sqs, layout, routing: await options.routing() });
  const round: Round = { repeated: 0, spared: 0, failed: 0, oldestOverdueMs: 0 };
  const now = clock.now();

  async function repeatStep(record: Item): Promise<void> {
    const transfer = readTransfer(record);
    round.oldestOverdueMs = Math.max(round.oldestOverdueMs, Date.parse(now) - Date.parse(transfer.acceptedAt));
    if (!allowance.take(transfer)) {
      round.spared++;
      return;
    }
    // Attempts back off, and never run out: giving up would strand the money.
    const nextDueAt = later(now, backoffMs(betweenAttempts, transfer.attempt + 1, clock));
    if (!(await raiseAttempt(table, transfer, nextDueAt))) return;
    round.repeated++;
    logger.info('overdue', { transferId: transfer.terms.id, state: transfer.state, attempt: transfer.attempt + 1 });
  }

  async function watchShard(shard: number): Promise<void> {
    for await (const page of unfinishedPages(table, clock, shard, now)) {
      for (const record of page) {
        if (!hasTime()) return;
        await repeatStep(record).catch((error) => {
          // It stays due, and must not keep the others waiting.
          if (isPassingFault(error)) return;
          round.failed++;
          logger.error('cannot repeat a step', { record: recordName(record), error });
        });
      }
      // Every step or its reply passes this bank's own lanes.
      if (!hasTime() || allowance.isSpent(bank)) return;
    }
  }

  await allOrThrow(UNFINISHED_SHARDS.map(watchShard));
  return round;
}
