import { beforeEach, describe, expect, it, vi } from 'vitest';
import { sweep } from '../../../../functions/watchdog/watchdog.ts';
import { DAY_MS, HOUR_MS } from '../../../../shared/kit/runtime/time.ts';
import { raiseAttempt } from '../../../../shared/kit/saga/unfinished.ts';
import { sqsEvent } from '../../../../shared/kit/testing/index.ts';
import { MemoryStage } from '../../../../shared/kit/testing/stage/stage.ts';
import { stepAskedBy } from '../../../../shared/ledger/flows.ts';
import { stepBody } from '../../../../shared/ledger/messaging/step-message.ts';
import { transferKey } from '../../../../shared/ledger/store/keys.ts';
import { LAYOUT, silentLogger as logger } from '../../../support/builders.ts';
import { journaledBanks } from '../../../support/journaled.ts';

const [ALICE, SELLER, FEES] = ['north-alice', 'south-seller', 'north-fees'];
const LEGS = [
  { to: SELLER, amount: '54' },
  { to: FEES, amount: '6' },
];
const NO_FEE = { to: FEES, amount: '0.00' };
let stage;
beforeEach(async () => {
  stage = await journaledBanks();
  for (const id of [SELLER, FEES])
    await stage.call('PUT /v1/accounts/{id}', { id, user: 'sam', body: { currency: 'EUR' } });
});

const order = (body, key = 'order', parts = {}) =>
  stage.call('POST /v1/accounts/{id}/splits', {
    id: ALICE,
    headers: { 'idempotency-key': key },
    body: { currency: 'EUR', legs: LEGS, ...body },
    ...parts,
  });
async function held(legs = LEGS) {
  const split = (await order({ legs, hold: true })).body;
  await stage.settleAll();
  return split;
}
const capture = (id, amounts, parts) =>
  stage.call('POST /v1/splits/{id}/capture', { id, body: amounts && { amounts }, ...parts });
const cancel = (id, parts) => stage.call('POST /v1/splits/{id}/void', { id, ...parts });
const codeOf = ({ status, body }) => body.code ?? status;
const { sqs } = new MemoryStage().clients();
const watchdog = () =>
  sweep(
    { bank: 'north', table: stage.north, sqs, layout: LAYOUT, overdueAfterMs: 60_000, clock: stage.clock, logger },
    () => true,
  );

/** The split, its legs, and then the payer's, the seller's and the fees' money, once every step has been taken. */
async function outcomeOf(id) {
  await stage.settleAll();
  expect([(await stage.audit()).findings, stage.alarms]).toEqual([[], []]);
  const { state, reason, legs } = (await stage.call('GET /v1/splits/{id}', { id })).body;
  const [payer, seller, fees] = [
    await stage.account(ALICE),
    await stage.account(SELLER, 'sam'),
    await stage.account(FEES, 'sam'),
  ];
  const money = `${payer.balance}+${payer.held} ${seller.balance} ${fees.balance}`;
  return `${[state, reason].filter(Boolean).join(' ')} (${legs.map((leg) => leg.state)}) ${money}`;
}

describe('a split', () => {
  it('pays every payee once, however often it is sent', async () => {
    const [first, repeat] = await Promise.all([order(), order()]);
    expect([first.status, first.body.state, first.headers.location]).toEqual([
      202,
      'accepted',
      `/v1/splits/${first.body.id}`,
    ]);
    expect([repeat.body, repeat.headers['idempotent-replayed']]).toEqual([first.body, 'true']);
    expect(await outcomeOf(first.body.id)).toBe('settled (settled,settled) 40.00+0.00 54.00 6.00');
    expect((await order()).body.state).toBe('settled');
  });

  it('pays ten legs, some to one payee', async () => {
    const legs = Array.from({ length: 10 }, (_, position) => ({ to: position < 7 ? SELLER : FEES, amount: '10' }));
    expect(await outcomeOf((await order({ legs })).body.id)).toMatch(/^settled .* 0.00\+0.00 70.00 30.00$/);
  });

  it('takes trailing zeros as the same order', async () => {
    const first = await order({ legs: LEGS.map((leg) => ({ ...leg, amount: `${leg.amount}.0000` })) });
    const repeat = await order();
    expect([repeat.body, repeat.headers['idempotent-replayed']]).toEqual([first.body, 'true']);
  });

  it('pays a leg of zero nothing, whatever has become of its payee, and the others as ordered', async () => {
    await stage.setStatus(FEES, 'frozen');
    const body = { legs: [NO_FEE, LEGS[0]] };
    expect(await outcomeOf((await order(body)).body.id)).toBe('settled (rejected,settled) 46.00+0.00 54.00 0.00');
    expect((await order(body)).body.legs[0]).toMatchObject({ to: FEES, amount: '0.00', reason: 'nothing_to_pay' });
    expect(await outcomeOf((await order(body, 'again')).body.id)).toMatch(/^voided insufficient_funds /);
  });

  it('pays no fee if the seller cannot be paid', async () => {
    await stage.setStatus(SELLER, 'frozen');
    expect(await outcomeOf((await order()).body.id)).toBe(
      'voided account_frozen (refunded,voided) 100.00+0.00 0.00 0.00',
    );
  });

  it('lets one of two through that cannot both be paid', async () => {
    const [first, second] = [await order({}, 'a'), await order({}, 'b')];
    expect([await outcomeOf(first.body.id), await outcomeOf(second.body.id)]).toEqual([
      'settled (settled,settled) 40.00+0.00 54.00 6.00',
      'voided insufficient_funds (rejected,rejected) 40.00+0.00 54.00 6.00',
    ]);
  });

  it('goes on when its messages are lost, up to its capture', async () => {
    const { id } = (await order()).body;
    for (let turn = 0; turn < 4; turn++) {
      // Each turn takes one step, and loses what that step asks for.
      await stage.relay();
      stage.steps.length = 0;
      stage.clock.advance(HOUR_MS);
      expect((await watchdog()).repeated).toBe(2);
      for (const _ of turn === 1 ? ['credit', 'reply'] : ['step']) {
        await stage.relay();
        for (const step of stage.steps.splice(0)) await stage.deliver(step);
      }
    }
    expect(await outcomeOf(id)).toMatch(/^settled .* 40.00\+0.00 54.00 6.00$/);
  });

  it('refuses a bad order, and a key that has made anything else', async () => {
    const plain = (key) =>
      stage.call('POST /v1/accounts/{id}/transfers', {
        id: ALICE,
        headers: { 'idempotency-key': key },
        body: { ...LEGS[0], currency: 'EUR', hold: true },
      });
    await Promise.all([order(), plain('plain')]);
    const withLeg = (leg) => order({ legs: [LEGS[0], { ...LEGS[1], ...leg }] }, 'bad');
    const answers = [
      await order({ legs: [LEGS[0]] }, 'bad'),
      await order({ legs: Array(11).fill(LEGS[1]) }, 'bad'),
      ...[await withLeg({ to: ALICE }), await withLeg({ to: 'west-x' }), await withLeg({ amount: '0.001' })],
      await order({ legs: [NO_FEE, NO_FEE] }, 'bad'),
      await order({}, 'bad', { user: 'sam' }),
      await order({}, 'bad', { user: 'olga', operator: true }),
      ...[
        await order({ hold: true }),
        await order({ legs: [...LEGS, LEGS[1]] }),
        await order({ legs: LEGS.toReversed() }),
      ],
      ...[await order({}, 'plain'), await plain('order')],
    ];
    expect(answers.map(codeOf)).toEqual([
      ...[
        'invalid_request',
        'invalid_request',
        'same_account',
        'unknown_bank',
        'invalid_amount',
        'invalid_amount',
        'not_found',
        'forbidden',
      ],
      ...Array(5).fill('idempotency_key_reused'),
    ]);
  });

  it('shows a payee its own leg, which it can return, and not the others', async () => {
    const { id, legs } = (await order({ legs: [{ ...LEGS[0], metadata: { cart: '7' } }, LEGS[1]] })).body;
    await stage.settleAll();
    const sam = { id: legs[0].id, user: 'sam' };
    const [whole, own] = [
      await stage.call('GET /v1/splits/{id}', { ...sam, id }),
      await stage.call('GET /v1/transfers/{id}', sam),
    ];
    expect([whole.status, own.body.splitId, own.body.metadata]).toEqual([404, id, undefined]);
    await stage.call('POST /v1/transfers/{id}/returns', {
      ...sam,
      headers: { 'idempotency-key': 'back' },
      body: { amount: '4' },
    });
    expect(await outcomeOf(id)).toBe('settled (settled,settled) 44.00+0.00 50.00 6.00');
  });

  it('is parked by a teller that does not know its flow', async () => {
    const { legs } = (await order()).body;
    const { source } = stage;
    const body = stepBody(stepAskedBy(await stage.transfer(legs[0].id))).replace('"split":', '"share":');
    await stage.teller('north')(sqsEvent([body]));
    expect([source.parked.length, await stage.balance(ALICE)]).toEqual([1, 10_000n]);
  });
});

describe('a held split', () => {
  it('waits, and then pays a part of each leg', async () => {
    const { id } = await held();
    expect(await outcomeOf(id)).toBe('held (held,held) 40.00+60.00 0.00 0.00');
    const answers = [
      await capture(id, ['45', '5']),
      await capture(id, ['45.00', '5']),
      await capture(id),
      await cancel(id),
    ];
    expect([answers.map(codeOf), answers[0].body.state]).toEqual([[202, 202, 'hold_ended', 'hold_ended'], 'captured']);
    expect(await outcomeOf(id)).toBe('settled (settled,settled) 50.00+0.00 45.00 5.00');
  });

  it('gives back the whole of a leg whose capture is zero, and pays the others', async () => {
    const { id } = await held();
    const answers = [
      await capture(id, ['0', '6']),
      await capture(id, ['0.00', '6']),
      await capture(id),
      await cancel(id),
    ];
    expect(answers.map(codeOf)).toEqual([202, 202, 'hold_ended', 'hold_ended']);
    expect([answers[0].body.state, answers[0].body.reason]).toEqual(['captured', undefined]);
    expect(await outcomeOf(id)).toBe('settled (voided,settled) 94.00+0.00 0.00 6.00');
    expect((await capture(id, ['0', '6'])).body.legs[0].reason).toBe('nothing_to_pay');
  });

  it.each([
    ['in full', capture, 'settled (rejected,settled) 46.00+0.00 54.00 0.00'],
    ['in part', (id) => capture(id, ['0', '50']), 'settled (rejected,settled) 50.00+0.00 50.00 0.00'],
    ['by a void', cancel, 'voided cancelled (rejected,voided) 100.00+0.00 0.00 0.00'],
  ])('keeps the place of a leg of zero, and is ended %s', async (_, end, outcome) => {
    const { id } = await held([NO_FEE, LEGS[0]]);
    expect(await outcomeOf(id)).toBe('held (rejected,held) 46.00+54.00 0.00 0.00');
    expect([await capture(id, ['1', '50']), await end(id), await end(id)].map(codeOf)).toEqual([
      'exceeds_hold',
      202,
      202,
    ]);
    expect(await outcomeOf(id)).toBe(outcome);
  });

  it('has one winner among racing endings', async () => {
    const { id } = await held();
    const answers = await Promise.all([cancel(id), capture(id), cancel(id)]);
    expect([answers.map(codeOf), await outcomeOf(id), codeOf(await cancel(id))]).toEqual([
      [202, 'hold_ended', 202],
      'voided cancelled (voided,voided) 100.00+0.00 0.00 0.00',
      202,
    ]);
  });

  it('answers a repeated capture rightly when its read sees half of the first', async () => {
    const { id, legs } = await held();
    const undecided = stage.north.get(transferKey(legs[1].id));
    await capture(id);
    stage.clock.advance(2 * DAY_MS);
    const { dynamo, name } = stage.north;
    const send = dynamo.send.bind(dynamo);
    const spy = vi.spyOn(dynamo, 'send').mockImplementation(async (command) => {
      const answer = await send(command);
      if (!answer.Responses?.[name]) return answer;
      spy.mockRestore();
      return {
        Responses: { [name]: answer.Responses[name].map((item) => (item.pk === undecided.pk ? undecided : item)) },
      };
    });
    expect(codeOf(await capture(id))).toBe(202);
  });

  it('is watched after its capture, though a slow watchdog had read it while it waited', async () => {
    const { id, legs } = await held();
    const waiting = stage.north.get(transferKey(legs[0].id));
    await capture(id);
    await raiseAttempt(stage.north, waiting, waiting.dueAt);
    stage.clock.advance(HOUR_MS);
    expect((await watchdog()).repeated).toBe(2);
  });

  it('is not overdue while it waits, and runs out as a whole', async () => {
    const { id } = await held();
    stage.clock.advance(DAY_MS - HOUR_MS);
    expect(await watchdog()).toMatchObject({ repeated: 0, oldestOverdueMs: 0 });
    stage.clock.advance(HOUR_MS);
    expect([codeOf(await capture(id)), (await watchdog()).oldestOverdueMs < 60_000]).toEqual(['hold_ended', true]);
    expect(await outcomeOf(id)).toBe('voided expired (voided,voided) 100.00+0.00 0.00 0.00');
  });

  it('refuses an ending that is early, partial, too large or from the wrong person', async () => {
    const { id, legs } = (await order({ hold: true })).body;
    const early = await capture(id);
    const plain = (await order({ legs: [LEGS[1], LEGS[1]] }, 'plain')).body.id;
    await stage.settleAll();
    const answers = [
      ...[early, await cancel(plain), await stage.call('POST /v1/transfers/{id}/capture', { id: legs[1].id })],
      ...[await capture(id, ['1', '1', '1']), await capture(id, ['0', '0']), await capture(id, ['1', '6.01'])],
      ...[
        await cancel(id, { user: 'olga', operator: true }),
        await cancel(id, { user: 'sam' }),
        await cancel(legs[0].id),
      ],
    ];
    await stage.setStatus(ALICE, 'frozen');
    expect([...answers, await capture(id)].map(codeOf)).toEqual([
      ...['not_held', 'not_held', 'not_held', 'invalid_amount', 'invalid_amount', 'exceeds_hold'],
      ...['forbidden', 'not_found', 'not_found', 'account_frozen'],
    ]);
    expect(await outcomeOf(id)).toBe('held (held,held) 28.00+60.00 0.00 12.00');
  });
});

describe('after damage', () => {
  it('a leg that was altered just as its money was set aside catches up with the other', async () => {
    const { id, legs } = (await order()).body;
    const [leg, { dynamo }] = [stage.north.get(transferKey(legs[1].id)), stage.north];
    const send = dynamo.send.bind(dynamo);
    const spy = vi.spyOn(dynamo, 'send').mockImplementation(async (command) => {
      if (!command.input.TransactItems) return send(command);
      spy.mockRestore();
      await stage.put({ ...leg, terms: { ...leg.terms, amount: '1' } });
      return send(command);
    });
    await stage.settleAll();
    expect((await stage.restore()).outcome).toBe('restored');
    expect(await Promise.all(legs.map(async (each) => (await stage.transfer(each.id)).state))).toEqual([
      'debited',
      'accepted',
    ]);
    stage.alarms.length = 0;
    expect(await outcomeOf(id)).toBe('settled (settled,settled) 40.00+0.00 54.00 6.00');
  });

  it.each([
    ['in part', LEGS, undefined],
    ['in part, across a leg of zero', [LEGS[0], NO_FEE, LEGS[1]], undefined],
    ['only where it pays nothing', LEGS, ['0', '6']],
  ])('the audit finds a split that is captured %s', async (_, ordered, amounts) => {
    const { id, legs } = await held(ordered);
    const undecided = stage.north.get(transferKey(legs.at(-1).id));
    await capture(id, amounts);
    await stage.put(undecided);
    expect((await stage.audit()).findings.map(({ detail }) => detail)).toEqual([
      `it is captured, and ${legs.at(-1).id} of the same split is not`,
    ]);
  });

  it.each([
    [['54', '6'], 'settled (settled,settled) 40.00+0.00 54.00 6.00'],
    [['54', '0'], 'settled (settled,voided) 46.00+0.00 54.00 0.00'],
    [['0', '6'], 'settled (voided,settled) 94.00+0.00 0.00 6.00'],
  ])('a restore keeps the capture of %j, which was rolled back and then voided', async (amounts, outcome) => {
    const { id, legs } = await held();
    const undecided = legs.map((leg) => stage.north.get(transferKey(leg.id)));
    const release = async (leg) => stage.deliver(stepAskedBy(await stage.transfer(leg.id)));
    await capture(id, amounts);
    await release(legs[0]);
    for (const item of undecided) await stage.put(item);
    await cancel(id);
    await release(legs[1]);
    expect((await stage.restore()).outcome).toBe('restored');
    stage.alarms.length = 0;
    expect(await outcomeOf(id)).toBe(outcome);
  });
});
