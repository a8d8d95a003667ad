import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { TransferView } from '../../shared/http/schemas.ts';
import { transferId } from '../../shared/ledger/ids.ts';
import { isFinal } from '../../shared/ledger/transfer.ts';
import { Refused } from '../api-client.ts';
import type { PatientClient } from '../patient-client.ts';
import type { Payment } from './payment-file.ts';
import { idempotencyKeyOf } from './row-id.ts';

const REQUESTS_AT_ONCE = 8;
const BETWEEN_POLLS_MS = 500;

export interface RowResult extends Payment {
  /** `unconfirmed` was not sent, or got no answer. `pending` has been accepted, and goes on. */
  result: 'paid' | 'already_paid' | 'rejected' | 'refunded' | 'pending' | 'conflict' | 'refused' | 'unconfirmed';
  transferId?: string;
  /** When it ended. */
  at?: string;
  detail?: string;
}

export interface RunOptions {
  client: PatientClient;
  batch: string;
  /** It stops following when no transfer has ended for this long. */
  patienceMs: number;
  interrupted: AbortSignal;
  onProgress(sent: number, ended: number): void;
}

interface Row {
  payment: Payment;
  transfer?: TransferView;
  isRepeat?: boolean;
  refusal?: Pick<RowResult, 'result' | 'detail' | 'transferId'>;
}

/** Sends every row, and then follows them. Whatever stops it, it gives what is known of each, and the cause. */
export async function payAll(
  options: RunOptions,
  payments: Payment[],
): Promise<{ rows: RowResult[]; stoppedBy?: Error }> {
  const rows: Row[] = payments.map((payment) => ({ payment }));
  const isOpen = ({ transfer }: Row): boolean => transfer !== undefined && !isFinal(transfer.state);
  let [sent, ended, lastEndAtMs] = [0, 0, 0];
  let stoppedBy: Error | undefined;
  const mustStop = (): boolean => stoppedBy !== undefined || options.interrupted.aborted;
  const forEach = (some: Row[], work: (row: Row) => Promise<void>): Promise<unknown> =>
    pMap(some, (row) => mustStop() || work(row).catch((error) => (stoppedBy ??= error)), {
      concurrency: REQUESTS_AT_ONCE,
    });
  function count(row: Row): void {
    if (!isOpen(row)) [ended, lastEndAtMs] = [ended + 1, Date.now()];
    options.onProgress(sent, ended);
  }

  await forEach(rows, async (row) => {
    await send(options, row);
    sent++;
    count(row);
  });
  lastEndAtMs = Date.now();
  await forEach(rows.filter(isOpen), async (row) => {
    while (isOpen(row) && !mustStop() && Date.now() - lastEndAtMs < options.patienceMs) {
      row.transfer = await options.client.call('getTransfer', { id: row.transfer?.id });
      count(row);
      if (isOpen(row)) await sleep(BETWEEN_POLLS_MS);
    }
  });
  return { rows: rows.map(resultOf), stoppedBy: options.interrupted.reason ?? stoppedBy };
}

async function send({ client, batch }: RunOptions, row: Row): Promise<void> {
  const { id, from, to, amount, currency, reference } = row.payment;
  const key = idempotencyKeyOf(batch, id);
  try {
    const { body, headers } = await client.exchange('createTransfer', {
      id: from,
      headers: { 'idempotency-key': key },
      body: { to, amount, currency, reference: reference || undefined, priority: 'bulk' },
    });
    [row.transfer, row.isRepeat] = [body, headers.has('idempotent-replayed')];
  } catch (error) {
    if (!(error instanceof Refused) || error.status === 401) throw error;
    if (error.code !== 'idempotency_key_reused') {
      row.refusal = { result: 'refused', detail: error.message };
      return;
    }
    // A spreadsheet may have changed only the reference, such as 007 to 7.
    const first = await client.call('getTransfer', { id: transferId(from, key) });
    if (first.to === to && first.amount === amount) [row.transfer, row.isRepeat] = [first, true];
    else {
      const detail = `this batch used the id on ${first.history[0]?.at} for ${first.amount} ${first.currency} to ${first.to}, which is ${first.state}`;
      row.refusal = { result: 'conflict', transferId: first.id, detail };
    }
  }
}

function resultOf({ payment, transfer, isRepeat, refusal }: Row): RowResult {
  if (transfer === undefined) return { ...payment, result: 'unconfirmed', ...refusal };
  const { id, state, reason, history } = transfer;
  if (state === 'accepted' || state === 'debited') return { ...payment, result: 'pending', transferId: id };
  const paid = isRepeat ? 'already_paid' : 'paid';
  return {
    ...payment,
    result: state === 'settled' ? paid : state,
    transferId: id,
    at: history.at(-1)?.at,
    detail: reason,
  };
}
