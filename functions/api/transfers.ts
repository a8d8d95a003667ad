import { accept, isSameOrder } from '../../shared/ledger/acceptance.ts';
import { mayPayFrom, maySeeTransfer } from '../../shared/ledger/access.ts';
import { bankOf, TransferId } from '../../shared/ledger/ids.ts';
import { Refusal } from '../../shared/ledger/refusal.ts';
import { later } from '../../shared/ledger/time.ts';
import { isFinal } from '../../shared/ledger/transfer.ts';
import { isPassingFault } from '../../shared/runtime/dynamo.ts';
import { retry } from '../../shared/runtime/retry.ts';
import * as store from '../../shared/store/transfers.ts';
import { findAccount, tableOf, visibleAccount } from './lookup.ts';
import type { Operation } from './operation.ts';
import { transferView } from './views.ts';
import { preferredWaitSeconds, waitForEnd } from './wait.ts';

export const createTransfer: Operation<'createTransfer'> = async ({ caller, params, headers, body }, api) => {
  const { clock, logger } = api;
  const payer = await visibleAccount(api, caller, params.id);
  if (!mayPayFrom(caller, payer)) throw new Refusal('forbidden', "only an account's owner pays from it");
  // Only the payee's bank can say whether the payee exists. Here it is enough that the bank does.
  tableOf(api, body.to);

  const table = tableOf(api, payer.id);
  const fresh = accept(payer, { ...body, idempotencyKey: headers['idempotency-key'] }, clock.now());
  const { id } = fresh.terms;
  logger.appendKeys({ transferId: id });

  // This one write is all that the API does. The table's stream starts the saga.
  const dueAt = later(fresh.acceptedAt, api.overdueAfterMs);
  const earlier = await retry(clock, isPassingFault, () => store.putTransferIfAbsent(table, fresh, dueAt));
  if (earlier && !isSameOrder(earlier, fresh)) {
    throw new Refusal('idempotency_key_reused', `this Idempotency-Key made the transfer ${id}, which has other terms`);
  }
  logger.info(earlier ? 'replayed' : 'accepted', { account: payer.id });

  const waitSeconds = preferredWaitSeconds(headers.prefer);
  const transfer = await waitForEnd(table, earlier ?? fresh, waitSeconds ?? 0, clock);
  return {
    status: waitSeconds !== undefined && isFinal(transfer.state) ? 200 : 202,
    body: transferView(transfer),
    headers: {
      location: `/v1/transfers/${id}`,
      ...(earlier && { 'idempotent-replayed': 'true' }),
      ...(waitSeconds !== undefined && { 'preference-applied': `wait=${waitSeconds}` }),
    },
  };
};

export const getTransfer: Operation<'getTransfer'> = async ({ caller, params: { id } }, api) => {
  const table = TransferId.safeParse(id).success ? api.tables.get(bankOf(id)) : undefined;
  const transfer = table && (await store.getTransfer(table, id));
  if (transfer && (await maySeeTransfer(caller, transfer, (accountId) => findAccount(api, accountId)))) {
    return { status: 200, body: transferView(transfer) };
  }
  throw new Refusal('not_found', 'there is no such transfer');
};
