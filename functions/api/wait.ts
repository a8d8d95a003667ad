import { LONGEST_WAIT_SECONDS } from '../../shared/http/schemas.ts';
import { isFinal, type Transfer } from '../../shared/ledger/transfer.ts';
import type { Clock } from '../../shared/runtime/clock.ts';
import { type Backoff, backoffMs } from '../../shared/runtime/retry.ts';
import type { BankTable } from '../../shared/store/bank-table.ts';
import { getTransfer } from '../../shared/store/transfers.ts';

const BETWEEN_READS: Backoff = { firstMs: 100, longestMs: 500 };

/** Reads `wait=N` from a `Prefer` header (RFC 7240), which says to ignore what is not understood. */
export function preferredWaitSeconds(prefer = ''): number | undefined {
  const seconds = /(?:^|,)\s*wait\s*=\s*"?(\d+)"?\s*(?:[;,]|$)/i.exec(prefer)?.[1];
  return seconds === undefined ? undefined : Math.min(Number(seconds), LONGEST_WAIT_SECONDS);
}

/** Gives the transfer as it was last seen. It is stored already, so a failed read must not fail the request. */
export async function waitForEnd(
  table: BankTable,
  stored: Transfer,
  waitSeconds: number,
  clock: Clock,
): Promise<Transfer> {
  const deadlineMs = Date.parse(clock.now()) + waitSeconds * 1000;
  let transfer = stored;
  for (let reads = 1; !isFinal(transfer.state); reads++) {
    const leftMs = deadlineMs - Date.parse(clock.now());
    if (leftMs <= 0) break;
    await clock.sleep(Math.min(leftMs, backoffMs(BETWEEN_READS, reads, clock)));
    transfer = (await getTransfer(table, stored.terms.id).catch(() => undefined)) ?? transfer;
  }
  return transfer;
}
