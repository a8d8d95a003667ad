import { beforeEach, describe, expect, it, vi } from 'vitest';
import { lossesAmong } from '../../shared/journal/open-damage.ts';
import { READ_AHEAD_MS } from '../../shared/journal/quarantine.ts';
import { raiseAttempt } from '../../shared/kit/saga/unfinished.ts';
import { namedError } from '../../shared/kit/testing/errors.ts';
import { sqsEvent } from '../../shared/kit/testing/index.ts';
import { stepAskedBy } from '../../shared/ledger/flows.ts';
import { stepBody } from '../../shared/ledger/messaging/step-message.ts';
import { entryKey, receiptKey, transferKey } from '../../shared/ledger/store/keys.ts';
import { entryItem, readEntry } from '../../shared/ledger/store/records.ts';
import { describeRepairs } from '../../tools/cli/restore-report.ts';
import { TOMORROW } from '../support/builders.ts';
import {
  ALICE,
  BOB,
  balances,
  CAROL,
  DOLLARS,
  expectEnded,
  expectMended,
  expectRestored,
  loseAccount,
  loseFreeze,
  marks,
  newStage,
  openAs,
  pay,
  post,
  reopen,
  reported,
  stage,
} from '../support/restoring.ts';

const TREASURY = 'north-treasury-eur';

beforeEach(newStage);

describe('a restore', () => {
  it('lifts no mark until a teller that read ahead of its repairs would read again', async () => {
    const backup = stage.backUp();
    await pay(ALICE, { to: BOB, amount: '60' });
    await stage.rollBack(backup);
    let [lookedAt, liftedAt] = [];
    const lift = stage.quarantine.lift.bind(stage.quarantine);
    vi.spyOn(stage.quarantine, 'lift').mockImplementation((mark) => {
      liftedAt ??= stage.clock.now();
      return lift(mark);
    });
    async function catchUp() {
      await stage.relay();
      lookedAt = stage.clock.now();
    }
    await stage.restore('north', { catchUp });
    expect(Date.parse(liftedAt) - Date.parse(lookedAt)).toBeGreaterThanOrEqual(READ_AHEAD_MS);
  });

  it('mends an account whose teller took two lost entries after its own for the end of the account', async () => {
    const teller = stage.teller('north');
    async function debitBoth() {
      const steps = [await stage.accept(ALICE, BOB, '10.00'), await stage.accept(TREASURY, BOB, '1.00')];
      await teller(sqsEvent(steps.map(stepBody)));
    }
    await debitBoth();
    await debitBoth();
    for (const amount of ['1.00', '2.00', '3.00']) await stage.take(await stage.accept(ALICE, BOB, amount));
    for (const version of [5, 6]) await stage.remove(entryKey(ALICE, version));
    await debitBoth();
    expect((await stage.entries(ALICE)).slice(4).map(({ balance }) => balance)).toEqual(['70.00', '74.00']);
    await expectRestored();
    expect(await balances(ALICE, BOB)).toEqual(['64.00', '39.00']);
  });

  it('makes no money when a debit is lost while its credit waits in the same bank', async () => {
    const backup = stage.backUp();
    const credit = await stage.take(await stage.accept(ALICE, CAROL, '60.00'));
    await stage.rollBack(backup);
    await expectRestored();
    await stage.deliver(credit);
    expect(await balances(ALICE, CAROL)).toEqual(['40.00', '60.00']);
  });

  it('brings a lost account back to its owner, and lets no stranger open it meanwhile', async () => {
    await loseAccount(ALICE);
    await stage.relay();
    expect((await openAs('mallory', ALICE)).body.code).toBe('account_damaged');
    await expectRestored();
    expect([await balances(ALICE), (await stage.account(ALICE, 'mallory')).code]).toEqual([['100.00'], 'not_found']);
  });

  it.each(['EUR', 'USD'])(
    'takes an account back from a stranger who opened it in %s before the loss was seen, and does not pay their order',
    async (currency) => {
      await loseAccount(ALICE);
      expect((await openAs('mallory', ALICE, currency)).status).toBe(201);
      const theft = await post(ALICE, 'theft', { to: BOB, amount: '100', currency }, 'mallory');
      await expectRestored();
      expect([await balances(ALICE, BOB), (await stage.account(ALICE, 'mallory')).code]).toEqual([
        ['100.00', '0.00'],
        'not_found',
      ]);
      expect((await stage.transfer(theft.body.id)).state).toBe('rejected');
      expect((await stage.call('GET /v1/accounts')).body.items.map(({ id }) => id)).toContain(ALICE);
    },
  );

  it.each([
    ['has it', false],
    ['never had it', true],
  ])('does not double a credit whose receipt the backup lacks, if the journal %s', async (_, isGap) => {
    await stage.relay();
    const credit = await stage.take(await stage.accept(ALICE, BOB, '25.00'));
    await stage.deliver(credit);
    const torn = stage.backUp(stage.south, ({ pk }) => pk !== receiptKey(credit.terms.id).pk);
    for (const item of stage.south.items()) await stage.remove(item, stage.south);
    if (isGap) stage.loseStreams();
    await expectRestored('south', { backup: { bank: 'south', table: torn } });
    await stage.deliver({ ...credit, attempt: 5 });
    expect([await balances(ALICE, BOB), (await stage.transfer(credit.terms.id)).state]).toEqual([
      ['75.00', '25.00'],
      'settled',
    ]);
  });

  it("keeps a freeze that took a lost entry's version, and posts that entry's money again", async () => {
    const paid = await stage.pay(ALICE, BOB, '30.00');
    await stage.remove(entryKey(ALICE, 3));
    expect((await stage.setStatus(ALICE, 'frozen')).body).toMatchObject({ version: 3, balance: '100.00' });
    expect(await expectRestored()).toMatchObject({ repaired: 0, corrected: 1 });
    expect(await stage.account(ALICE)).toMatchObject({ status: 'frozen', balance: '70.00' });
    expect((await stage.entries(ALICE)).at(-1)).toMatchObject({
      kind: 'debit',
      transferId: paid.terms.id,
      note: expect.stringMatching(/^Correction/),
    });
  });

  it('keeps a freeze and a deadline from after the backup, so an identical retry is replayed', async () => {
    const backup = stage.backUp();
    const order = { to: BOB, amount: '5', reference: 'Rent', expiresAt: TOMORROW };
    const first = await post(ALICE, 'rent', order);
    await stage.settleAll();
    await stage.setStatus(ALICE, 'frozen');
    await stage.rollBack(backup);
    await expectRestored('north', { backup: { bank: 'north', table: backup } });
    const retry = await post(ALICE, 'rent', order);
    expect([retry.status, retry.body.id, retry.headers['idempotent-replayed']]).toEqual([202, first.body.id, 'true']);
    expect(await stage.account(ALICE)).toMatchObject({ status: 'frozen', balance: '95.00' });
  });

  it('fills an emptied table exactly, raises no alarm by doing so, and tells subscribers nothing again', async () => {
    for (const to of [BOB, CAROL, 'south-nobody', ...Array(8).fill(CAROL)]) await stage.pay(ALICE, to, '1.00');
    await stage.setStatus(CAROL, 'frozen');
    await stage.call('PATCH /v1/accounts/{id}', { id: CAROL, user: 'olga', operator: true, body: { owner: 'carol' } });
    await stage.settleAll();
    const [before, events] = [stage.north.items(), stage.published.length];
    for (const item of before) await stage.remove(item);
    await stage.relay();
    expect(await marks()).toMatchObject([{ account: '*' }]);
    expect([(await openAs('mallory', 'north-new')).status, (await stage.account(BOB)).balance]).toEqual([503, '1.00']);

    expect(await expectRestored()).toMatchObject({ repaired: before.length, corrected: 0 });
    expect([stage.north.items(), stage.alarms.length, stage.published.length]).toEqual([before, before.length, events]);
    expect(await expectRestored()).toMatchObject({ repaired: 0, corrected: 0 });
  });

  it('removes what is not a record, however large or odd', async () => {
    const before = stage.north.items();
    await stage.put({ pk: 'notes', sk: 1.5, text: 'x'.repeat(300_000) });
    await stage.put({ ...entryKey(ALICE, 9), state: new Set(['a']), attempt: 10n ** 30n });
    await expectRestored();
    expect(stage.north.items()).toEqual(before);
  });

  it('names the attributes that it will drop, even from a record that is too large for the journal', async () => {
    const [opening, credit] = [1, 2].map((version) => stage.north.get(entryKey(ALICE, version)));
    await stage.put({ ...opening, crmId: 7, account: { ...opening.account, tier: 'gold' } });
    await stage.put({ ...credit, scan: 'x'.repeat(20_000) });
    await stage.put({ pk: 'notes', sk: 1, text: 'mine' });
    let prompt;
    await expectRestored('north', { reviewRepairs: async (repairs) => (prompt = describeRepairs(repairs)) });
    expect(prompt.match(/; drop .*/g).sort()).toEqual(['; drop account.tier, crmId', '; drop scan', '; drop text']);
    expect(prompt).toMatch(/This drops the attributes .*crmId/);
  });

  it('shows that an opening which it replaces has another owner', async () => {
    await loseAccount(CAROL);
    await openAs('mallory', CAROL);
    const changes = [];
    await expectRestored('north', { reviewRepairs: async ({ shown }) => changes.push(...shown) });
    expect(changes).toMatchObject([{ change: 'change it: owner from mallory to alice' }]);
  });

  it('trusts a transfer that an earlier restore took from a backup', async () => {
    const debit = await stage.accept(ALICE, BOB, '5.00');
    const key = transferKey(debit.terms.id);
    await stage.remove(key);
    await expectRestored('north', { catchUp: () => stage.relay().then(() => stage.steps.splice(0)) });
    await stage.finish(debit);
    const backup = stage.backUp();
    await stage.remove(key);
    stage.loseStreams();
    await expectRestored('north', { backup: { bank: 'north', table: backup } });
    expect([await expectRestored(), stage.north.get(key)]).toMatchObject([{ repaired: 0 }, backup.get(key)]);
  });

  it('changes nothing that its review refuses', async () => {
    await stage.remove(entryKey(ALICE, 2));
    const before = stage.north.items();
    await expect(stage.restore('north', { reviewRepairs: () => Promise.reject(new Error('no')) })).rejects.toThrow(
      'no',
    );
    expect([stage.north.items(), (await marks()).length]).toEqual([before, 1]);
  });

  it("refuses another bank's backup", async () => {
    await expect(
      stage.restore('north', { backup: { bank: 'north', table: stage.backUp(stage.south) } }),
    ).rejects.toThrow(/not of north/);
  });

  it('goes on without a journal object that cannot be read, and says so', async () => {
    stage.objects.set('changes/north/0.jsonl.gz', Buffer.from('not gzip'));
    await stage.remove(entryKey(ALICE, 2));
    const warnings = [];
    await expectRestored('north', { warn: (line) => warnings.push(line) });
    expect(warnings).toEqual([expect.stringContaining('changes/north/0.jsonl.gz')]);
  });

  it('stops at a loss that the journal never saw, until it is given a backup or told to accept it', async () => {
    await stage.relay();
    await stage.pay(ALICE, BOB, '1.00');
    await stage.pay(ALICE, BOB, '2.00');
    const backup = stage.backUp();
    await stage.remove(entryKey(ALICE, 3));
    stage.loseStreams();
    expect(await stage.restore()).toMatchObject({ outcome: 'findings', stuckBanks: ['north'], corrected: 0 });
    expect(await stage.restore('north', { acceptsFindings: true })).toMatchObject({
      outcome: 'restored',
      corrected: 0,
    });
    await expectRestored('north', { backup: { bank: 'north', table: backup } });
    expect(await balances(ALICE)).toEqual(['97.00']);
  });
});

describe('where money has moved on damaged data, a restore', () => {
  async function spendTwice() {
    await stage.pay(ALICE, BOB, '80.00');
    await stage.remove(entryKey(ALICE, 3));
    await stage.pay(ALICE, CAROL, '70.00');
  }

  it('reverses a credit that posted twice, with an entry that says so', async () => {
    const credit = await stage.take(await stage.accept(ALICE, BOB, '25.00'));
    await stage.deliver(credit);
    await stage.remove(receiptKey(credit.terms.id), stage.south);
    await stage.deliver(credit);
    await expectRestored('south');
    expect((await stage.entries(BOB)).map(({ kind, balance, note }) => [kind, balance, note])).toEqual([
      ['opening', '0.00', undefined],
      ['credit', '25.00', undefined],
      ['credit', '50.00', undefined],
      ['correction', '25.00', 'Correction of entry 2, which was posted on damaged records'],
    ]);
  });

  it('lets no refund through for a credit that was taken and then declined', async () => {
    const credit = await stage.take(await stage.accept(ALICE, BOB, '25.00'));
    await stage.deliver(credit);
    await stage.setStatus(BOB, 'frozen');
    await stage.remove(receiptKey(credit.terms.id), stage.south);
    const refund = await stage.take(credit);
    await stage.restore('south');
    await stage.deliver(refund);
    expect([refund.kind, await balances(ALICE, BOB), (await stage.audit()).findings]).toEqual([
      'refund',
      ['75.00', '25.00'],
      [],
    ]);
  });

  it('takes back a balance that was forged with a good checksum', async () => {
    const entry = readEntry(stage.north.get(entryKey(ALICE, 2)));
    await stage.put(entryItem({ ...entry, account: { ...entry.account, balance: 100_000n } }));
    await stage.pay(ALICE, BOB, '10.00');
    await expectRestored();
    expect(await balances(ALICE, BOB)).toEqual(['90.00', '10.00']);
  });

  it('has the treasury pay for an overdraft only when it may', async () => {
    await spendTwice();
    const shortfalls = [];
    const reviewCorrections = async (proposals) => shortfalls.push(...proposals.shortfalls);
    expect(await stage.restore('north', { reviewCorrections })).toMatchObject({ outcome: 'needs cover', corrected: 0 });
    expect([shortfalls, (await stage.account(ALICE)).code]).toEqual([
      [{ accountId: ALICE, amount: 5000n, currency: 'EUR' }],
      'account_damaged',
    ]);
    await expectRestored('north', { mayCover: true });
    expect([await balances(ALICE, BOB, CAROL), await stage.balance('north-treasury-eur')]).toEqual([
      ['0.00', '80.00', '70.00'],
      -15_000n,
    ]);
  });

  it('brings its own corrections back exactly, if the table is then lost', async () => {
    await spendTwice();
    await expectRestored('north', { mayCover: true });
    const before = stage.north.items();
    for (const item of before) await stage.remove(item);
    expect(await expectRestored()).toMatchObject({ corrected: 0 });
    expect(stage.north.items()).toEqual(before);
  });

  it('ends the same way wherever it is killed', async () => {
    for (let calls = 0, wasKilled = true; wasKilled; calls++) {
      await newStage();
      await spendTwice();
      await stage.remove(entryKey(CAROL, 1));
      let left = calls;
      const mortal = (table) => ({
        ...table,
        dynamo: Object.assign(Object.create(table.dynamo), {
          send: (command) => (left-- > 0 ? table.dynamo.send(command) : Promise.reject(namedError('Killed'))),
        }),
      });
      const tables = new Map([...stage.tables].map(([bank, table]) => [bank, mortal(table)]));
      wasKilled = (await stage.restore('north', { tables, mayCover: true }).catch(({ name }) => name)) === 'Killed';
      await expectRestored('north', { mayCover: true });
      expect(
        [await balances(ALICE, BOB, CAROL), await stage.balance('north-treasury-eur')],
        `after ${calls} calls`,
      ).toEqual([['0.00', '80.00', '70.00'], -15_000n]);
    }
  });
});

describe('a payment that left without authority', () => {
  it('is named once if it is a transfer, but not if it left before the freeze, or bounced', async () => {
    await pay(ALICE, { to: BOB, amount: '1' });
    await loseFreeze();
    const sent = await pay(ALICE, { to: BOB, amount: '4' });
    await pay(ALICE, { to: 'south-nobody', amount: '5' });
    expect([await reported(), await reported()]).toEqual([[[sent, undefined]], []]);
  });

  it('is not one from before the freeze whose entry a restore has marked as corrected', async () => {
    await pay(ALICE, { to: BOB, amount: '1' });
    await stage.pay(ALICE, BOB, '2.00');
    for (const version of [3, 4]) await stage.remove(entryKey(ALICE, version));
    await stage.setStatus(ALICE, 'frozen');
    expect([await reported(), await reported()]).toEqual([[], []]);
  });

  it('is named if a stranger opened its account in an emptied table, and spent what came in', async () => {
    for (const item of stage.north.items()) await stage.remove(item);
    await openAs('mallory', CAROL);
    await stage.pay('north-treasury-eur', CAROL, '30.00');
    const id = await pay(CAROL, { to: BOB, amount: '30' }, 'mallory');
    expect(await reported()).toEqual([[id, 'mallory']]);
  });
});

describe('where a stranger has used a lost account in another currency, a restore', () => {
  it.each([0, 1, 4])('gives it back with its own %s payments, and the clearing account the rest', async (count) => {
    await reopen(count);
    await pay(DOLLARS, { to: CAROL, amount: '10' }, 'mallory');
    await expectMended(`${7 * count}.00`, ['30.00', 6000n]);
    expect(await balances(CAROL)).toEqual(['10.00']);
  });

  it('ends a transfer that is not answered', () =>
    expectEnded(() => pay(DOLLARS, { to: BOB, amount: '5' }, 'mallory', 1), '30.00', 7000n));

  it.each(['transfer', 'receipt'])(
    'needs no cover after a run that could not write the %s of a bounce',
    async (type) => {
      await reopen(0);
      const id = await pay(DOLLARS, { to: ALICE, amount: '5' }, 'mallory', 1);
      await stage.relay();
      stage.steps.splice(0);
      const send = stage.dynamo.send.bind(stage.dynamo);
      const failing = vi.spyOn(stage.dynamo, 'send').mockImplementation(async (command) => {
        if (command.input.Item?.pk === `${type}#${id}`) throw new Error('interrupted');
        return send(command);
      });
      await expect(stage.restore('south')).rejects.toThrow('interrupted');
      failing.mockRestore();
      await expectMended('0.00', ['30.00', 7000n]);
    },
  );
});

describe('where an edit has moved a transfer on while its credit was lost, a restore', () => {
  let id, debited, unindexed;
  beforeEach(async () => {
    id = (await stage.take(await stage.accept(ALICE, BOB, '60.00'))).terms.id;
    await stage.relay();
    stage.steps.splice(0);
    debited = stage.north.get(transferKey(id));
    const { dueAt, dueShard, ...rest } = debited;
    unindexed = { ...rest, endedAt: stage.clock.now() };
  });
  async function changesOf(bank) {
    const changes = [];
    await expectRestored(bank, {
      reviewRepairs: async ({ shown }) => changes.push(...shown.map(({ change }) => change)),
    });
    expect([await balances(ALICE, BOB), (await stage.entries(ALICE)).length]).toEqual([['40.00', '60.00'], 3]);
    return changes;
  }

  it.each([
    ['another edit', () => stage.put({ ...debited, state: 'settled' })],
    ['a deletion', () => stage.remove(debited)],
  ])('distrusts it if it followed %s', async (_, damage) => {
    await damage();
    await stage.put({ ...unindexed, state: 'settled', debitVersion: 7 });
    expect(await changesOf('north')).toEqual(['change it: from settled to debited']);
    expect(await expectRestored()).toMatchObject({ repaired: 0 });
  });

  it.each([
    ['north', { state: 'settled' }],
    ['south', { state: 'settled' }],
    ['north', { state: 'refunded', reason: 'expired', refundVersion: 4 }],
  ])('of %s asks for the credit again if the edit looked like a step to %o', async (bank, end) => {
    await stage.put({ ...unindexed, ...end });
    expect(await changesOf(bank)).toEqual([`change it: from ${end.state} to debited`]);
    expect(await expectRestored()).toMatchObject({ repaired: 0 });
  });
});

describe('where a settled transfer has lost its receipt unseen, a restore does not pay again', () => {
  it.each([
    ["if the payee's journal has it", 'restored', false, []],
    ['if only its credit is left', 'restored', true, []],
    ['if later entries hold its money', 'findings', true, [entryKey(BOB, 2)]],
  ])('%s', async (_, outcome, isGap, lostToo) => {
    await stage.relay();
    const { terms } = await stage.pay(ALICE, BOB, '60.00');
    await stage.pay(ALICE, BOB, '1.00');
    if (!isGap) await stage.relay();
    for (const key of [receiptKey(terms.id), ...lostToo]) await stage.remove(key, stage.south);
    stage.loseStreams();
    expect(await stage.restore()).toMatchObject({ outcome });
    await stage.settleAll();
    expect([await stage.balance(BOB), (await stage.transfer(terms.id)).state]).toEqual([6100n, 'settled']);
  });
});

describe('damage', () => {
  it.each([
    ['a transfer that was never debited', async () => transferKey((await stage.accept(ALICE, BOB, '1.00')).terms.id)],
    [
      'a last entry that moved no money',
      async () => entryKey(ALICE, (await stage.setStatus(ALICE, 'frozen')).body.version),
    ],
  ])('is named when %s is lost, though no link leads to it', async (_, make) => {
    const key = await make();
    const item = stage.north.get(key);
    await stage.remove(key);
    await stage.relay();
    const record = key.sk ? `${key.pk}/${key.sk}` : key.pk;
    const losses = async () =>
      lossesAmong(await stage.quarantine.withChanges(await marks()), stage.tables, stage.clock);
    expect([(await stage.audit()).findings, stage.alarms, await losses()]).toMatchObject([
      [],
      [record],
      [{ code: 'missing', record }],
    ]);
    await stage.put(item);
    expect(await losses()).toEqual([]);
  });

  it('stops nothing however much junk there is, and counts no mark twice', async () => {
    const junk = (sk) => stage.put({ pk: 'notes', sk });
    for (let sk = 1; sk <= 30; sk++) await junk(sk).then(stage.relay);
    for (let sk = 31; sk <= 90; sk++) await junk(sk);
    await stage.relay();
    const damages = Array.from({ length: 13 }, (_, count) => ({ account: CAROL, record: `${count}`, detail: 'gone' }));
    for (const _delivery of [1, 2]) await stage.quarantine.mark('north', 'relay', damages);
    expect([(await marks()).length, await balances(ALICE)]).toEqual([25 + 1 + 13, ['100.00']]);
    expect(await expectRestored()).toMatchObject({ repaired: 90 });
  });

  it.each([
    ['has terms of its own', (sk) => ({ pk: 'contracts', sk, terms: { from: 'north-alice' } })],
    ["is another bank's", (sk) => ({ pk: `account#${BOB}`, sk })],
  ])('stops nothing if it %s, however many there are', async (_, junk) => {
    for (let sk = 1; sk <= 26; sk++) await stage.put(junk(sk));
    await stage.relay();
    expect(await balances(ALICE, BOB)).toEqual(['100.00', '0.00']);
    expect(await expectRestored()).toMatchObject({ repaired: 26 });
  });

  it('stops its own account and no other, and a restore has the dropped steps sent again', async () => {
    await stage.pay('north-treasury-eur', CAROL, '5.00');
    const debit = await stage.accept(ALICE, BOB, '1.00');
    await stage.remove(entryKey(ALICE, 2));
    await stage.settleAll();
    expect([(await stage.transfer(debit.terms.id)).state, stage.source.parked]).toEqual(['accepted', []]);
    const answers = [await post(ALICE, 'more', { to: BOB, amount: '1' }), await stage.setStatus(ALICE, 'frozen')];
    expect(answers.map(({ status, body }) => `${status} ${body.code}`)).toEqual(Array(2).fill('503 account_damaged'));
    expect((await stage.pay(CAROL, BOB, '5.00')).state).toBe('settled');
    await expectRestored();
    expect((await stage.transfer(debit.terms.id)).state).toBe('settled');
  });

  it("leaves the owner's other accounts on their list, which names what it lacks", async () => {
    const list = async (query, user) => {
      const { items, ...rest } = (await stage.call('GET /v1/accounts', { query, user })).body;
      return { ids: items.map(({ id }) => id), ...rest };
    };
    await stage.put({ ...stage.north.get(entryKey(ALICE, 2)), amount: '1' });
    expect(await list()).toEqual({ ids: [CAROL, BOB], unavailable: [ALICE] });
    await stage.remove(entryKey(CAROL, 1));
    await stage.relay();
    expect([await list(), await list({ limit: '1', cursor: ALICE }), await list({}, 'mallory')]).toEqual([
      { ids: [BOB], unavailable: [ALICE, CAROL] },
      { ids: [], unavailable: [CAROL], next: CAROL },
      { ids: [] },
    ]);
    await stage.quarantine.mark('north', 'auditor', [{ account: '*', record: 'table', detail: 'it is gone' }]);
    expect(await list()).toEqual({ ids: [BOB], unavailable: ['north'] });
  });

  it('has its dropped steps sent again by the next run, if a restore is killed as it lifts the marks', async () => {
    const debit = await stage.accept(ALICE, BOB, '1.00');
    await stage.remove(entryKey(ALICE, 2));
    await stage.settleAll();
    const lift = (mark) => stage.quarantine.lift(mark).then(() => Promise.reject(namedError('Killed')));
    const quarantine = Object.assign(Object.create(stage.quarantine), { lift });
    await expect(stage.restore('north', { quarantine })).rejects.toThrow('Killed');
    expect([await balances(ALICE), await marks()]).toMatchObject([['100.00'], [{ resuming: [ALICE] }]]);
    await expectRestored();
    expect((await stage.transfer(debit.terms.id)).state).toBe('settled');
  });

  it('keeps a caller from being told that a lost transfer was never made', async () => {
    const { id } = (await stage.pay(ALICE, BOB, '1.00')).terms;
    await stage.remove(transferKey(id));
    await stage.relay();
    expect((await stage.call('GET /v1/transfers/{id}', { id })).status).toBe(503);
  });

  it('is not built upon, even before the stream shows it, if a checksum betrays it', async () => {
    const debit = await stage.accept(ALICE, BOB, '500.00');
    const item = stage.north.get(entryKey(ALICE, 2));
    await stage.put({ ...item, account: { ...item.account, balance: '100000' } });
    await stage.deliver(debit);
    expect([(await stage.transfer(debit.terms.id)).state, (await stage.account(ALICE)).code]).toEqual([
      'accepted',
      'account_damaged',
    ]);
  });
});

it('has a reply sent again, though it keeps a history with fewer attempts than the receipt has seen', async () => {
  const backup = stage.backUp();
  const debit = () => pay(ALICE, { to: BOB, amount: '2' }, undefined, 1);
  await pay(ALICE, { to: BOB, amount: '1' });
  const id = await debit();
  await stage.rollBack(backup);
  await debit();
  for (let count = 0; count < 3; count++)
    await raiseAttempt(stage.north, stage.north.get(transferKey(id)), stage.clock.now());
  await stage.deliver(stepAskedBy(await stage.transfer(id)));
  await stage.relay();
  stage.steps.splice(0);
  await expectRestored();
  expect([(await stage.transfer(id)).state, await balances(ALICE, BOB)]).toEqual(['settled', ['97.00', '3.00']]);
});

it("keeps the receipt with which another bank's restore stopped a rival, though it has fewer attempts", async () => {
  const backup = stage.backUp();
  const id = await pay(ALICE, { to: CAROL, amount: '1' });
  await stage.rollBack(backup);
  await stage.setStatus(BOB, 'frozen');
  await pay(ALICE, { to: BOB, amount: '1' }, undefined, 1);
  await raiseAttempt(stage.north, stage.north.get(transferKey(id)), stage.clock.now());
  await stage.deliver(stepAskedBy(await stage.transfer(id)));
  await stage.relay();
  stage.steps.splice(0);
  await expectRestored('north');
  expect(await expectRestored('south')).toMatchObject({ repaired: 0 });
  expect(await balances(ALICE, CAROL, BOB)).toEqual(['99.00', '1.00', '0.00']);
});
