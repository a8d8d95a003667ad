import type { SQSClient } from '@aws-sdk/client-sqs';
import { bankOf } from '../../shared/ledger/ids.ts';
import type { Transfer } from '../../shared/ledger/transfer.ts';
import { queueDepth } from '../../shared/messaging/queue-depth.ts';

// A healthy queue is nearly empty, however much passes through it.
const BUSY_FROM_MESSAGES = 10;
const REPEATS_FOR_A_BUSY_BANK = 10;

/**
 * How many repeats each bank may get in one run. A bank with a backlog is slow and has lost nothing, most likely,
 * so repeats would only add to its backlog. It still gets a few, so that no transfer waits for ever.
 */
export class Allowance {
  private readonly left: Map<string, number>;

  private constructor(left: Map<string, number>) {
    this.left = left;
  }

  static async measure(sqs: SQSClient, queueUrls: Record<string, string>): Promise<Allowance> {
    const banks = Object.entries(queueUrls).map(async ([bank, url]): Promise<[string, number]> => {
      // A queue that does not answer is in no state for more.
      const depth = await queueDepth(sqs, url).catch(() => undefined);
      return [bank, depth && depth.waiting < BUSY_FROM_MESSAGES ? Number.POSITIVE_INFINITY : REPEATS_FOR_A_BUSY_BANK];
    });
    return new Allowance(new Map(await Promise.all(banks)));
  }

  isSpent(bank: string): boolean {
    return this.left.get(bank) === 0;
  }

  /** A debited transfer may be waiting at either bank: for its credit, or for the reply. */
  take({ state, terms }: Transfer): boolean {
    const banks = [...new Set([terms.from, ...(state === 'debited' ? [terms.to] : [])].map(bankOf))];
    if (banks.some((bank) => this.isSpent(bank))) return false;
    for (const bank of banks) this.left.set(bank, (this.left.get(bank) ?? REPEATS_FOR_A_BUSY_BANK) - 1);
    return true;
  }
}
