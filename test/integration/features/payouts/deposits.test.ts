// Deposits, refunds and disputes, from the stand-in's books through the real adapter to the ledger.
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { bookingId, bookingOf } from '../../../../shared/features/payouts/bookings.ts';
import { bind } from '../../../../shared/features/payouts/jobs/bind.ts';
import { providerHealthOf } from '../../../../shared/features/payouts/operator/provider.ts';
import { notedClawbacks } from '../../../../shared/features/payouts/provider/debts.ts';
import { acceptDifferences } from '../../../../shared/features/payouts/provider/differences.ts';
import { storeReconciliation } from '../../../../shared/features/payouts/provider/reconciliation.ts';
import { DAY_MS, HOUR_MS } from '../../../../shared/kit/runtime/time.ts';
import { debtAccountId } from '../../../../shared/ledger/ids.ts';
import { getAccount } from '../../../../shared/ledger/store/accounts.ts';
import { entryKey } from '../../../../shared/ledger/store/keys.ts';
import { transferItem } from '../../../../shared/ledger/store/saga-records.ts';
import { putTransferIfAbsent } from '../../../../shared/ledger/store/transfers.ts';
import { describeDifferences } from '../../../../tools/features/payouts/commands/differences.ts';
import { providerEdge } from '../../../support/features/payouts/provider-edge.ts';
import { reconcileCommand } from '../../../support/features/payouts/reconcile-command.ts';
import { standIn } from '../../../support/features/payouts/stripe.ts';
import { journaledBanks } from '../../../support/journaled.ts';

const [SHOP, BOB] = ['north-shop', 'south-bob'];
const [TREASURY, CLEARING] = ['north-treasury-eur', 'north-treasury-clearing-eur'];
const OLGA = { user: 'olga', operator: true };
let [stage, stripe, edge, posted] = [];

beforeEach(async () => {
  stage = await journaledBanks();
  await stage.open(SHOP);
  const { provider, controls } = await standIn({ clock: stage.clock });
  [stripe, edge, posted] = [controls, providerEdge(stage, provider), 0];
});

const pay = async (terms) => (await stripe.pay({ account: SHOP, amount: 5000, currency: 'EUR', ...terms })).id;
async function newEvents() {
  const events = (await stripe.look()).events.slice(posted);
  posted += events.length;
  return events;
}
/** Sends the callbacks that have not been sent, and lets each one's transfers settle. */
async function callBack(events) {
  const answers = [];
  for (const event of events ?? (await newEvents())) {
    answers.push(await edge.post(event));
    await stage.settleAll();
  }
  return answers;
}
async function deposit(terms) {
  const id = await pay(terms);
  expect(await callBack()).toEqual(['200 booked']);
  return id;
}
async function order(route, id, body, { key = crypto.randomUUID(), ...parts } = {}) {
  const answer = await stage.call(route, { id, headers: { 'idempotency-key': key }, body, ...parts });
  await stage.settleAll();
  return answer.body;
}
async function transfer(from, to, amount, parts) {
  const { id, code } = await order('POST /v1/accounts/{id}/transfers', from, { to, amount, currency: 'EUR' }, parts);
  const { state, reason } = code ? { state: code } : await stage.transfer(id);
  return reason ?? state;
}
/** Each account as `balance` or `balance owing debt`. The audit must be clean, and no damage may have been seen. */
async function money(...ids) {
  await stage.settleAll();
  expect([(await stage.audit()).findings, stage.alarms, stage.source.parked]).toEqual([[], [], []]);
  const views = await Promise.all(ids.map((id) => stage.call('GET /v1/accounts/{id}', { id, ...OLGA })));
  return views.map(({ body: { balance, owed } }) => (owed ? `${balance} owing ${owed}` : balance));
}
const health = () => providerHealthOf(edge.options.providerTable, stage.tables);
const instruct = (id, instruction) =>
  edge.run({ job: 'book', event: { subject: { kind: 'payment', id } }, instruction });
const accept = (id) =>
  acceptDifferences(edge.options.providerTable, id, { by: 'olga', note: 'seen', at: stage.clock.now() });
function anHourLater() {
  stage.clock.advance(HOUR_MS);
  return edge.differences();
}

describe('a deposit', () => {
  it('funds its account once, even if the payment is then edited to name another', async () => {
    await pay();
    const [event] = await newEvents();
    await Promise.all([edge.post(event), edge.post(event)]);
    const { findPayment } = edge.options.provider;
    edge.options.provider.findPayment = async (id) => ({ ...(await findPayment(id)), account: BOB });
    expect(await callBack([event])).toEqual(['200 repeated']);
    expect([await money(SHOP, BOB, CLEARING), edge.notices]).toEqual([['50.00', '0.00', '0.00'], []]);
  });

  it('is booked to the same account again if its record is lost, so that a refund cannot be taken from two', async () => {
    await pay();
    const [event] = await newEvents();
    await edge.post(event);
    const booked = stage.north.items().find(({ terms }) => terms?.isDeposit);
    await stage.remove(booked);
    await stage.setStatus(SHOP, 'frozen');
    await edge.post(event);
    expect(stage.north.get({ pk: booked.pk, sk: 0 }).terms).toEqual(booked.terms);
  });

  it('arrives though the treasury and the clearing account are frozen, and its own account is frozen on the way', async () => {
    for (const id of [TREASURY, CLEARING]) await stage.setStatus(id, 'frozen');
    await pay();
    await edge.post((await newEvents())[0]);
    await stage.setStatus(SHOP, 'frozen');
    await deposit({ account: undefined, amount: 700 });
    expect(await money(SHOP, CLEARING, TREASURY)).toEqual(['50.00', '7.00', '-157.00']);
  });

  it('is at no step unclaimed, or there for an operator to pay on', async () => {
    const id = await pay();
    await edge.post((await newEvents())[0]);
    for (await stage.relay(); stage.steps.length > 0; await stage.relay()) {
      expect([(await health()).unclaimed, await stage.balance(CLEARING)]).toEqual([[], 0n]);
      await stage.deliver(stage.steps.shift());
    }
    expect(await transfer(CLEARING, SHOP, '50', { key: id, ...OLGA })).toBe('insufficient_funds');
    expect(await money(SHOP)).toEqual(['50.00']);
  });

  it.each([
    ['north-nobody'],
    ['west-alice'],
    ['Not an id'],
    [TREASURY],
    [undefined],
    [SHOP, 'frozen'],
    [SHOP, 'closed'],
  ])(
    'for %s %s raises a notice, and waits in the clearing account for an operator to pay it on',
    async (account, status) => {
      if (status) await stage.setStatus(account, status);
      const id = await deposit({ account });
      expect(edge.notices).toEqual([expect.stringContaining(`${id} has brought 50.00 EUR to ${CLEARING}`)]);
      expect((await health()).unclaimed).toEqual([{ account: CLEARING, amount: '50.00', currency: 'EUR' }]);
      expect([await anHourLater(), edge.notices[1]]).toEqual([
        [],
        expect.stringContaining(`${CLEARING} has 50.00 EUR`),
      ]);
      const results = [await transfer(CLEARING, BOB, '50', OLGA), await transfer(CLEARING, BOB, '50', OLGA)];
      expect([results, await money(CLEARING, BOB)]).toEqual([
        ['settled', 'insufficient_funds'],
        ['0.00', '50.00'],
      ]);
    },
  );

  it.each([
    ['Alice Smith', 'Alice Smith'],
    ['x'.repeat(17_000), 'x'.repeat(500)],
  ])('keeps what its sender gave as the account, and is no damage: %#', async (account, namedAccount) => {
    const providerId = await deposit({ account });
    expect((await stage.transfer(bookingId(TREASURY, providerId))).metadata).toEqual({ providerId, namedAccount });
    expect([await money(CLEARING), await stage.quarantine.marksOf('north')]).toEqual([['50.00'], []]);
  });

  it('is not acknowledged while its bank is damaged', async () => {
    await stage.quarantine.mark('north', 'test', [{ account: '*', record: 'x', detail: 'x' }]);
    await pay();
    expect(await callBack()).toEqual(['503 try again']);
  });

  it('cannot be returned, since the money would not reach its sender', async () => {
    const id = bookingId(TREASURY, await deposit());
    const { status, detail } = await order('POST /v1/transfers/{id}/returns', id, {});
    expect([status, detail, await money(SHOP)]).toEqual([
      403,
      expect.stringContaining('refund at the provider'),
      ['50.00'],
    ]);
  });

  it('that was stored as two transfers through the clearing account still arrives once, and is refunded from its account', async () => {
    const providerId = await pay();
    const arrival = bookingOf({ providerId, amount: 5000n, currency: 'EUR' }, CLEARING, 'Deposit', stage.clock.now());
    const onward = {
      ...arrival,
      terms: { ...arrival.terms, id: bookingId(CLEARING, providerId), from: CLEARING, to: SHOP },
    };
    for (const each of [onward, arrival]) await putTransferIfAbsent(stage.north, each, stage.clock.now());
    await stripe.refund(providerId, 2000);
    expect([await callBack(), await money(SHOP, CLEARING)]).toEqual([
      ['409 too early', '200 booked'],
      ['30.00', '0.00'],
    ]);
  });
});

describe('a callback that can never be booked', () => {
  const changed = (event, changes) => ({ ...event, data: { object: { ...event.data.object, ...changes } } });

  it.each([
    ['a destination charge', { destination: 'acct_seller' }, {}, 'not_bookable', 'went to a connected account'],
    ['a converted payment', { convertedTo: 'USD' }, {}, 'not_bookable', 'converted it from EUR to USD'],
    ['an amount that would be rounded', { amount: 550, currency: 'ISK' }, {}, 'not_bookable', 'Giro cannot book'],
    ["another account's payment", {}, { id: 'pi_other' }, 'not_bookable', 'has no such payment'],
    ['a canceled payment', {}, { status: 'canceled' }, 'unreadable', 'which is canceled'],
    ['an empty id', {}, { id: '' }, 'unreadable', 'not as Giro expects, in: id'],
  ])('is answered, and stays a difference: %s', async (_, terms, changes, kind, cause) => {
    await pay(terms);
    const event = changed((await newEvents())[0], changes);
    expect([await callBack([event, event]), await money(SHOP, CLEARING)]).toEqual([
      ['200 difference', '200 difference'],
      ['0.00', '0.00'],
    ]);
    const open = [{ kind, detail: expect.stringContaining(cause) }];
    expect([(await health()).differences, edge.notices]).toMatchObject([open, [expect.stringContaining(cause)]]);
    await edge.differences();
    expect((await health()).differences).toMatchObject(open);
  });

  it('is closed once the payment has been refunded', async () => {
    const id = await pay({ convertedTo: 'USD' });
    expect(await anHourLater()).toEqual([`not_bookable ${id}`]);
    await stripe.refund(id);
    expect([await anHourLater(), await money(SHOP)]).toEqual([[], ['0.00']]);
  });

  it.each(['refund', 'dispute'])('opens again after it was accepted, when a %s takes its money', async (takeBack) => {
    const id = await pay({ convertedTo: 'USD' });
    await callBack();
    await accept(id);
    expect(await anHourLater()).toEqual([]);
    await stripe[takeBack](id);
    expect([await callBack(), await anHourLater()]).toEqual([['200 difference'], [`not_bookable ${id}`]]);
  });

  it("is ignored if it is of a sibling account in the provider's organization", async () => {
    await pay();
    const [event] = await newEvents();
    const events = ['acct_sibling', edge.options.binding.account].map((context) => ({ ...event, context }));
    expect(await callBack(events)).toEqual(['200 ignored', '200 booked']);
  });
});

describe('a refund or a dispute', () => {
  it.each([
    [0, 1, 2, 3, 4, 5],
    [5, 4, 3, 2, 1, 0],
    [3, 3, 5, 0, 0, 1],
  ])('is booked once, and given back if it fails or is won, in the order %i %i %i %i %i %i', async (...order) => {
    const id = await pay();
    await stripe.refund(id, 1000);
    await stripe.refund(id, 500);
    await stripe.failRefund(id);
    await stripe.dispute(id);
    await stripe.winDispute(id);
    const events = await newEvents();
    await callBack(order.map((position) => events[position]));
    expect([await money(SHOP, TREASURY), await anHourLater()]).toEqual([['40.00', '-140.00'], []]);
  });

  it('is booked whatever has been frozen, and with it a payment whose own callback was lost', async () => {
    const first = await deposit();
    await stripe.refund(await pay());
    await newEvents();
    expect((await anHourLater()).map((line) => line.slice(0, 17))).toEqual(['lost_callback pi_', 'lost_callback re_']);
    expect(await money(SHOP)).toEqual(['50.00']);
    for (const id of [SHOP, TREASURY]) await stage.setStatus(id, 'frozen');
    await stripe.dispute(first);
    expect([await callBack(), await money(SHOP)]).toEqual([['200 booked'], ['0.00']]);
    await stripe.winDispute(first);
    expect([await callBack(), await money(SHOP)]).toEqual([['200 booked'], ['50.00']]);
  });

  it('is taken from the clearing account, and from the account that an operator has since paid the money on to', async () => {
    const id = await deposit({ account: undefined });
    await stripe.refund(id, 1000);
    await callBack();
    expect(await transfer(CLEARING, BOB, '40', { key: id, ...OLGA })).toBe('settled');
    await stripe.refund(id, 1500);
    expect([await callBack(), await money(CLEARING, BOB)]).toEqual([['200 booked'], ['0.00', '25.00']]);
  });
});

describe("unclaimed money that is taken back, beside another payment's", () => {
  let id;
  beforeEach(async () => {
    id = await deposit({ account: undefined });
    await deposit({ account: undefined, amount: 7000 });
  });

  it('is recovered from an account that an operator pays it on to, days afterwards', async () => {
    await stripe.refund(id, 3000);
    await callBack();
    for (const _ of [1, 2, 3]) await anHourLater();
    stage.clock.advance(3 * DAY_MS);
    await anHourLater();
    expect(await transfer(CLEARING, BOB, '50', { key: id, ...OLGA })).toBe('settled');
    await anHourLater();
    expect([await money(BOB, CLEARING), await anHourLater()]).toEqual([['20.00', '70.00'], []]);
  });

  it('is a difference if a dispute takes more than the payment brought', async () => {
    const { provider } = edge.options;
    const find = provider.findPayment.bind(provider);
    const spy = vi.spyOn(provider, 'findPayment').mockImplementation(async (paymentId) => {
      const payment = await find(paymentId);
      for (const movement of payment.clawbacks.flatMap(({ movements }) => movements)) movement.amount = -6000n;
      return payment;
    });
    onTestFinished(() => spy.mockRestore());
    await stripe.dispute(id);
    await callBack();
    expect([await money(CLEARING), await anHourLater()]).toEqual([['60.00'], [`amounts_differ ${id}`]]);
  });

  it('is a difference if it may have been paid on under another key, until an operator names its holder', async () => {
    expect(await transfer(CLEARING, 'south-typo', '50', { key: id, ...OLGA })).toBe('unknown_account');
    await transfer(CLEARING, BOB, '50', OLGA);
    await stripe.refund(id);
    await callBack();
    expect([await money(BOB, CLEARING), await anHourLater()]).toEqual([['50.00', '20.00'], [`holder_unknown ${id}`]]);
    await expect(instruct(id, { id, holder: 'south-typo' })).rejects.toThrow("is no customer's account in EUR");
    await instruct(id, { id, holder: BOB });
    expect([await money(BOB, CLEARING), await anHourLater()]).toEqual([['0.00', '70.00'], []]);
  });

  it('is taken once from the holder that `giro reconcile book` names', async () => {
    await transfer(CLEARING, BOB, '50', OLGA);
    await stripe.refund(id);
    await callBack();
    expect(describeDifferences((await health()).differences, {}).join()).toContain('book ID --holder ACCOUNT');
    const reconcile = reconcileCommand(edge);
    await expect(reconcile('book', id)).rejects.toThrow('No open difference of the kind before_binding');
    await expect(reconcile('book', id, '--holder', 'bob')).rejects.toThrow('"bob" is not an account id.');
    expect(await reconcile('book', id, '--holder', BOB)).toBe(`${id} is booked.`);
    await expect(reconcile('book', id, '--holder', SHOP)).rejects.toThrow('No open difference');
    expect(await money(BOB, CLEARING, SHOP)).toEqual(['0.00', '70.00', '0.00']);
  });

  it('is no difference if the other payment has been paid on under its own id', async () => {
    const other = (await stripe.look()).payments[1].id;
    await transfer(CLEARING, BOB, '70', { key: other, ...OLGA });
    await stripe.refund(id);
    expect([await callBack(), await money(BOB, CLEARING), await anHourLater()]).toEqual([
      ['200 booked'],
      ['70.00', '0.00'],
      [],
    ]);
  });
});

describe('an account that no longer has the money', () => {
  const DEBT = debtAccountId(SHOP, 'EUR');
  async function spendAndDispute() {
    const id = await deposit();
    await transfer(SHOP, BOB, '40');
    await stripe.dispute(id);
    await callBack();
    return id;
  }

  it('is in debt, pays nothing, and repays out of whatever arrives', async () => {
    await spendAndDispute();
    expect(await money(SHOP, DEBT, TREASURY)).toEqual(['0.00 owing 40.00', '-40.00', '-100.00']);
    expect((await getAccount(stage.north, DEBT)).name).toBe(SHOP);
    expect((await health()).debts).toEqual([{ account: SHOP, amount: '40.00', currency: 'EUR' }]);
    expect([await anHourLater(), edge.notices]).toEqual([[], [expect.stringContaining(`${SHOP} owes 40.00 EUR`)]]);

    await transfer('north-alice', SHOP, '30');
    expect([await transfer(SHOP, BOB, '0.01'), await money(SHOP)]).toEqual([
      'insufficient_funds',
      ['0.00 owing 10.00'],
    ]);
    expect((await stage.setStatus(SHOP, 'closed')).body.code).toBe('balance_not_zero');
    await deposit({ amount: 1500 });
    expect([await money(SHOP, DEBT), await transfer(SHOP, BOB, '5')]).toEqual([['5.00', '0.00'], 'settled']);
    await anHourLater();
    expect([(await health()).debts, await notedClawbacks(edge.options.providerTable)]).toEqual([[], []]);
  });

  it('is told of by the callback itself, if the teller is quick', async () => {
    const id = await deposit();
    await transfer(SHOP, BOB, '50');
    await stripe.refund(id);
    edge.options.clock = { ...stage.clock, sleep: stage.settleAll };
    await callBack();
    expect(edge.notices).toEqual([expect.stringContaining(`${SHOP} owes 50.00 EUR`)]);
  });

  it('has what it had before, once the dispute is won', async () => {
    await stripe.winDispute(await spendAndDispute());
    await callBack();
    expect(await money(SHOP, DEBT)).toEqual(['10.00', '0.00']);
  });

  it('cannot spend money that arrives in the same batch as its order', async () => {
    await spendAndDispute();
    const credit = await stage.take(await stage.accept('north-alice', SHOP, '30'));
    const debit = await stage.accept(SHOP, BOB, '30');
    await stage.deliver(credit, debit);
    expect([await money(SHOP), (await stage.transfer(debit.terms.id)).state]).toEqual([
      ['0.00 owing 10.00'],
      'rejected',
    ]);
  });

  it('neither sends a payout nor captures a hold that it had set aside, and both then repay', async () => {
    const id = await deposit();
    const terms = { amount: '25', currency: 'EUR' };
    const payout = await order('POST /v1/accounts/{id}/payouts', SHOP, { ...terms, destination: 'acct_ok' });
    const hold = await order('POST /v1/accounts/{id}/transfers', SHOP, { ...terms, to: BOB, hold: true });
    await stripe.refund(id);
    await callBack();
    expect((await stage.call('POST /v1/transfers/{id}/capture', { id: hold.id, body: {} })).body.code).toBe(
      'account_in_debt',
    );
    await edge.run({ job: 'send' });
    expect(await money(SHOP)).toEqual(['0.00 owing 25.00']);
    expect([(await stage.transfer(payout.transferId)).reason, (await stripe.look()).transfers]).toEqual([
      'insufficient_funds',
      [],
    ]);
    await stage.call('POST /v1/transfers/{id}/void', { id: hold.id });
    expect(await money(SHOP, DEBT)).toEqual(['0.00', '0.00']);
  });

  it('has a debt account that no order can touch', async () => {
    await spendAndDispute();
    expect([await transfer(DEBT, BOB, '1', OLGA), await transfer('north-alice', DEBT, '1')]).toEqual([
      'forbidden',
      'forbidden',
    ]);
  });

  it('waits while its debt account is damaged, and owes the same after the restore', async () => {
    await spendAndDispute();
    await stage.remove(entryKey(DEBT, 1));
    await stage.relay();
    expect(await transfer('north-alice', SHOP, '30')).toBe('debited');
    expect((await stage.restore()).outcome).toBe('restored');
    stage.alarms.length = 0;
    expect(await money(SHOP, DEBT)).toEqual(['0.00 owing 10.00', '-10.00']);
  });
});

describe('a reconciliation', () => {
  it('books a lost callback once it can no longer be on its way, and reports a deposit that the provider lacks', async () => {
    const id = await pay();
    expect([await edge.differences(), await anHourLater()]).toEqual([[], [`lost_callback ${id}`]]);
    expect([await money(SHOP), await edge.differences()]).toEqual([['50.00'], []]);
    await stripe.reset();
    expect(await edge.differences()).toEqual([`only_in_giro ${id}`]);
  });

  it('reports a booking that has not settled, until it has', async () => {
    const id = await pay();
    await edge.post((await newEvents())[0]);
    expect(await anHourLater()).toEqual([`not_settled ${id}`]);
    await stage.settleAll();
    stage.clock.advance(3 * DAY_MS);
    expect(await edge.differences()).toEqual([]);
  });

  it('does not book what is older than the binding, which an operator may have booked by hand, until it is told to', async () => {
    const [byHand, missed, refunded] = [await pay(), await pay({ amount: 700 }), await pay({ amount: 300 })];
    await callBack((await newEvents()).slice(-1));
    const { id: refund } = await stripe.refund(refunded);
    await transfer(TREASURY, SHOP, '50', OLGA);
    stage.clock.advance(HOUR_MS);
    edge.options.binding.since = stage.clock.now();
    const open = [byHand, missed, refund].map((id) => `before_binding ${id}`);
    expect([(await edge.differences()).sort(), await money(SHOP)]).toEqual([open.toSorted(), ['53.00']]);

    // Stripe goes on sending a callback for days.
    expect(new Set(await callBack((await stripe.look()).events))).toEqual(new Set(['200 difference']));
    await instruct(missed, { id: missed });
    await instruct(refunded, { id: refund });
    expect([await money(SHOP), await anHourLater()]).toEqual([['57.00'], [open[0]]]);
  });

  it('books an older payment and its refund once each, by `giro reconcile book`', async () => {
    const id = await pay();
    const { id: refund } = await stripe.refund(id, 1000);
    stage.clock.advance(HOUR_MS);
    edge.options.binding.since = stage.clock.now();
    await edge.differences();
    const reconcile = reconcileCommand(edge);
    expect(await reconcile('book', id)).toMatch(new RegExp(`^${id} is booked.*before_binding +${refund}`, 's'));
    expect(await money(SHOP)).toEqual(['50.00']);
    expect(await reconcile('book', refund)).toBe(`${refund} is booked.`);
    for (const again of [id, refund]) await expect(reconcile('book', again)).rejects.toThrow('No open difference');
    expect([await money(SHOP), await anHourLater()]).toEqual([['40.00'], []]);
  });

  it("takes an operator's transfer with the payment's id as its key for the deposit", async () => {
    const id = await pay();
    await transfer(TREASURY, SHOP, '50', { key: id, ...OLGA });
    await stripe.refund(id, 1000);
    expect([(await anHourLater()).length, await money(SHOP)]).toEqual([1, ['40.00']]);
  });

  it("reports a payment that has not reached the provider's balance after two hours", async () => {
    const [id, at] = [await pay(), stage.clock.now()];
    edge.options.provider.findPayment = async () => ({ state: 'on its way', at });
    expect([await callBack(), await anHourLater()]).toEqual([['409 too early'], []]);
    stage.clock.advance(DAY_MS);
    expect(await edge.differences()).toEqual([`not_settled ${id}`]);
  });

  it('reports a stored deposit that a frozen treasury refused, and books it again when an operator says so', async () => {
    const providerId = await pay();
    const now = stage.clock.now();
    const arrival = bookingOf({ providerId, amount: 5000n, currency: 'EUR' }, CLEARING, 'Deposit', now);
    const onward = {
      ...arrival,
      terms: { ...arrival.terms, id: bookingId(CLEARING, providerId), from: CLEARING, to: SHOP },
    };
    await putTransferIfAbsent(stage.north, onward, now);
    await stage.put(transferItem({ ...arrival, state: 'rejected', reason: 'account_frozen', endedAt: now }));
    expect([await money(SHOP, CLEARING), await anHourLater()]).toEqual([
      ['50.00', '-50.00'],
      [`not_settled ${providerId}`],
    ]);
    for (const _ of [1, 2]) await instruct(providerId, { id: providerId });
    expect([await money(SHOP, CLEARING), await anHourLater()]).toEqual([['50.00', '0.00'], []]);
  });

  it('looks back 30 days, once, after a run that knew nothing of refunds', async () => {
    const { id } = await stripe.refund(await deposit());
    stage.clock.advance(20 * DAY_MS);
    const startedAt = stage.clock.now();
    edge.options.binding.since = startedAt;
    const nothing = { payouts: 0, payments: 0, differenceCount: 0, differences: [], pending: [] };
    await storeReconciliation(edge.options.providerTable, { since: startedAt, startedAt, ...nothing });
    await anHourLater();
    expect([edge.notices, await anHourLater()]).toEqual([[expect.stringContaining(id)], [`before_binding ${id}`]]);
  });

  it('goes on past a damaged bank, and compares that bank once it is restored', async () => {
    const [stopped, other] = [await pay(), await pay({ account: BOB })];
    const [mark] = await stage.quarantine.mark('north', 'test', [{ account: '*', record: 'x', detail: 'x' }]);
    const found = [`lost_callback ${other}`, 'not_compared north', `not_compared ${stopped}`];
    expect([(await anHourLater()).sort(), await money(BOB)]).toEqual([found, ['50.00']]);
    for (const _ of [1, 2, 3]) await anHourLater();
    await stage.quarantine.lift(mark);
    expect([await anHourLater(), await money(SHOP)]).toEqual([[`lost_callback ${stopped}`], ['50.00']]);
  });
});

describe('a stage', () => {
  const keyOf = (account, changes) => ({ ...edge.options.provider, identify: async () => account, ...changes });

  it('is bound to one account and mode, whose key may be rotated', async () => {
    const { since } = await bind(edge.options, keyOf('acct_1'), 'first', 'test');
    stage.clock.advance(HOUR_MS);
    expect(await bind(edge.options, keyOf('acct_1'), 'second', 'test')).toMatchObject({ account: 'acct_1', since });
    for (const [account, mode] of [
      ['acct_1', 'live'],
      ['acct_2', 'test'],
    ])
      await expect(bind(edge.options, keyOf(account), 'third', mode)).rejects.toThrow(
        'money is at acct_1 in test mode',
      );
  });

  it('that has deposits and no binding is bound only to the account and mode that has them', async () => {
    const id = await deposit();
    const live = keyOf('acct_1', { findPayment: async () => undefined });
    await expect(bind(edge.options, live, 'live', 'live')).rejects.toThrow(`has the deposit ${id}`);
    expect(await bind(edge.options, keyOf('acct_1'), 'test', 'test')).toMatchObject({ mode: 'test' });
  });
});
