import { Basket } from '../../shared/cache/basket.ts';
import { ifAvailable } from '../../shared/cache/cache.ts';
import { Problem } from '../../shared/http/problems.ts';
import { type BasketLine, MOST_BASKET_LINES } from '../../shared/http/schemas.ts';
import { transferView } from '../../shared/http/views.ts';
import type { Order } from '../../shared/ledger/acceptance.ts';
import { Refusal } from '../../shared/ledger/refusal.ts';
import { allOrThrow } from '../../shared/runtime/concurrent.ts';
import type { Operation } from './operation.ts';
import { draftTransfer, placeOrder } from './orders.ts';

/** The line's id is its idempotency key, so a line pays once however often, and from whichever device, it is submitted. */
function orderOf({ id, from: _payer, ...terms }: BasketLine): Order {
  return { ...terms, idempotencyKey: `basket ${id}`, priority: 'express' };
}

export const getBasket: Operation<'getBasket'> = async ({ caller }, { cache }) => {
  return { status: 200, body: { lines: await new Basket(cache, caller.id).lines() } };
};

export const putBasketLine: Operation<'putBasketLine'> = async ({ caller, params, body }, api) => {
  const line = { id: params.id, ...body };
  // A mistake is refused now, and not when the whole basket is submitted.
  await draftTransfer(api, caller, line.from, orderOf(line));
  const basket = new Basket(api.cache, caller.id);
  if (!(await basket.put(line, api.clock.now())))
    throw new Problem('basket_full', `a basket holds ${MOST_BASKET_LINES} lines`);
  return { status: 200, body: { lines: await basket.lines() } };
};

export const deleteBasketLine: Operation<'deleteBasketLine'> = async ({ caller, params }, { cache }) => {
  const basket = new Basket(cache, caller.id);
  await basket.remove([params.id]);
  return { status: 200, body: { lines: await basket.lines() } };
};

/** Pays the lines in the request, which are the ones that the customer saw. It never reads the cache. */
export const submitBasket: Operation<'submitBasket'> = async ({ caller, body }, api) => {
  const items = await allOrThrow(
    body.lines.map(async (line) => {
      try {
        const { transfer } = await placeOrder(api, caller, line.from, orderOf(line));
        return { id: line.id, transfer: transferView(transfer) };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { id: line.id, refusal: { code: error.code, detail: error.message } };
      }
    }),
  );
  // A line that stays behind does no harm: submitting it again gives the same transfer.
  const paidIds = items.filter(({ transfer }) => transfer).map(({ id }) => id);
  await ifAvailable(new Basket(api.cache, caller.id).remove(paidIds, { isEssential: false }));
  return { status: 202, body: { items } };
};
