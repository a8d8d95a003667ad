import { beforeEach, describe, expect, it, vi } from 'vitest';
import { entryKey } from '../../../../shared/ledger/store/keys.ts';
import { ANN, named, PROFILE } from '../../../support/features/profiles/named.ts';
import { expectRestored, loseAccount, newStage, stage } from '../../../support/restoring.ts';

const [OLGA, MALLORY] = [{ user: 'olga', operator: true }, { user: 'mallory' }];

let ann;
beforeEach(async () => {
  await newStage();
  ann = named(stage);
});

const entries = () => stage.north.items().filter(({ account }) => account?.id === ANN);
const lastEntry = () => JSON.stringify(entries().at(-1));

/** Puts `fault` in place of the next write to that table. */
function onNextPut(table, fault) {
  const send = stage.dynamo.send.bind(stage.dynamo);
  const spy = vi.spyOn(stage.dynamo, 'send').mockImplementation((command) => {
    if (command.input.TableName !== table.name || !command.input.Item) return send(command);
    spy.mockRestore();
    return fault(() => send(command));
  });
}

/** Everything that the API says of the account. */
async function answers(at) {
  const requests = [
    ['GET /v1/accounts/{id}', {}],
    ['GET /v1/accounts/{id}', { query: { at } }],
    ['GET /v1/accounts/{id}', OLGA],
    ['GET /v1/accounts', {}],
    ['GET /v1/accounts/{id}/entries', {}],
    ['PUT /v1/accounts/{id}', { body: { currency: 'EUR', ...PROFILE } }],
  ];
  const all = [];
  for (const [route, parts] of requests) all.push(await stage.call(route, { id: ANN, ...parts }));
  expect(all.map(({ status }) => status)).toEqual(requests.map(() => 200));
  return JSON.stringify(all);
}

describe.each([
  ['a new account', () => ann.open()],
  ['an account of an earlier release', () => ann.openAsReleased()],
])('%s', (_, open) => {
  let openedAt;
  beforeEach(async () => {
    await open();
    openedAt = stage.clock.now();
    await stage.settleAll();
    await ann.pay();
    await stage.settleAll();
  });

  it('has its profile, and is opened again only with that', async () => {
    expect(await ann.profile()).toEqual(PROFILE);
    expect(await ann.profile({ query: { at: openedAt } })).toEqual(PROFILE);
    const repeats = [await ann.open(), await ann.open({ name: 'Other' }), await ann.open(PROFILE, MALLORY)];
    expect(repeats.map(({ status }) => status)).toEqual([200, 409, 409]);
    expect(await ann.profile()).toEqual(PROFILE);
  });

  it('changes only the fields that are given, and loses one that is null', async () => {
    expect((await ann.change({ name: 'Anna' })).body).toMatchObject({ ...PROFILE, name: 'Anna', balance: '1.00' });
    await ann.change({ metadata: { plan: 'gold' } });
    expect(await ann.profile()).toEqual({ name: 'Anna', metadata: { plan: 'gold' } });
    await ann.change({ name: null });
    expect(await ann.profile()).toEqual({ metadata: { plan: 'gold' } });
  });

  it.each([
    ['renamed', () => ann.change({ name: 'Anna', metadata: {} }), 200],
    ['erased', () => ann.erase(), 204],
    ['erased by an operator', () => ann.erase(OLGA), 204],
  ])('once it is %s, shows and copies the old values no more, also after a restore', async (_, replace, status) => {
    expect(await answers(openedAt)).toContain('Secret');
    const backup = stage.backUp();
    expect((await replace()).status).toBe(status);
    expect(lastEntry()).not.toContain('Secret');
    expect((await replace()).status).toBe(status);
    await ann.pay();
    await stage.settleAll();
    expect(await answers(openedAt)).not.toContain('Secret');

    await stage.rollBack(backup);
    await expectRestored();
    expect(lastEntry()).not.toContain('Secret');
    expect(await answers(openedAt)).not.toContain('Secret');
    expect(JSON.stringify(stage.profiles.items())).not.toContain('Secret');
  });

  it('is renamed only by its owner, and erased by no stranger', async () => {
    const tries = [ann.change({ name: 'X' }, MALLORY), ann.erase(MALLORY), ann.change({ name: 'X' }, OLGA)];
    expect((await Promise.all(tries)).map(({ status }) => status)).toEqual([404, 404, 403]);
    expect(await ann.profile()).toEqual(PROFILE);
  });

  it('stays erased when a change of metadata had read the name before', async () => {
    onNextPut(stage.profiles, (write) => ann.erase().then(write));
    await ann.change({ metadata: { plan: 'gold' } });
    expect(await ann.profile()).toEqual({ metadata: { plan: 'gold' } });
  });

  it('is erased while it is closed under a freeze, which still holds', async () => {
    await stage.pay(ANN, 'south-bob', '1');
    for (const status of ['frozen', 'closed']) await stage.setStatus(ANN, status);
    expect([(await ann.erase()).status, await ann.profile()]).toEqual([204, {}]);
    expect([(await ann.change({ status: 'open' })).status, (await stage.audit()).findings]).toEqual([403, []]);
  });

  it('is erased by an operator while it is in quarantine', async () => {
    await stage.remove(entryKey(ANN, 2));
    await stage.relay();
    expect([(await ann.erase()).status, (await ann.erase(OLGA)).status]).toEqual([503, 204]);
    await expectRestored();
    expect(await answers(openedAt)).not.toContain('Secret');
    expect(lastEntry()).not.toContain('Secret');
  });

  it('takes its profile to a new owner, who alone can then change it', async () => {
    await ann.change({ name: 'Anna' });
    await stage.setStatus(ANN, 'frozen');
    expect((await ann.change({ owner: 'bob' }, OLGA)).body).toMatchObject({ name: 'Anna', owner: 'bob' });
    expect([await ann.profile(), (await ann.erase()).status]).toEqual([404, 404]);
    await ann.change({ name: 'Bob' }, { user: 'bob' });
    expect(await ann.profile({ user: 'bob', query: { at: openedAt } })).toEqual({ ...PROFILE, name: 'Bob' });
  });

  it('when it is lost, neither shows its profile to a stranger who opens it, nor takes theirs', async () => {
    await loseAccount(ANN);
    expect(JSON.stringify(await ann.open({ name: 'Planted' }, MALLORY))).not.toContain('Secret');
    await expectRestored();
    expect(await ann.profile()).toEqual(PROFILE);
  });

  it.each([
    ['rename', () => ann.change({ name: 'Planted' }, MALLORY)],
    ['erase', () => ann.erase(MALLORY)],
  ])('when it is lost, keeps its profile though a stranger opens it and tries to %s it', async (_, meddle) => {
    await loseAccount(ANN);
    expect((await ann.open({}, MALLORY)).status).toBe(201);
    await meddle();
    await expectRestored();
    expect(await ann.profile()).toEqual(PROFILE);
    expect([(await ann.erase()).status, await ann.profile()]).toEqual([204, {}]);
    expect(await answers(openedAt)).not.toContain('Secret');
  });

  it('stays erased if the table of profiles loses its records', async () => {
    await ann.erase();
    for (const item of stage.profiles.items()) await stage.remove(item, stage.profiles);
    expect([await ann.profile(), await ann.profile({ query: { at: openedAt } })]).toEqual([{}, {}]);
  });
});

describe('an opening', () => {
  it('leaves the profile out of the ledger, and so out of its stream, the journal and the events', async () => {
    expect(await ann.open()).toMatchObject({ status: 201, body: PROFILE });
    await ann.pay();
    await ann.change({ name: 'Secret too' });
    expect(entries().map(({ kind }) => kind)).toEqual(['opening', 'credit']);
    expect(JSON.stringify([stage.north.items(), stage.north.takeStreamRecords()])).not.toContain('Secret');
  });

  it('gives the account the name of whoever wins a race for its id', async () => {
    const users = ['alice', 'mallory'];
    const answered = await Promise.all(users.map((user) => ann.open({ name: user }, { user })));
    expect(answered.map(({ status }) => status).sort()).toEqual([201, 409]);
    const { body } = await ann.read(OLGA);
    expect(body.name).toBe(body.owner);
  });

  it('plants no name on an account that has none', async () => {
    await ann.open({});
    expect([(await ann.open(PROFILE, MALLORY)).status, (await ann.open()).status]).toEqual([409, 409]);
    expect(stage.profiles.items()).toEqual([]);
  });
});

describe("an earlier release's profile", () => {
  beforeEach(async () => {
    await ann.openAsReleased();
    await stage.settleAll();
  });

  it('leaves the ledger though a teller posts first', async () => {
    onNextPut(stage.north, (write) => ann.pay().then(write));
    expect((await ann.erase()).status).toBe(204);
    expect(entries().map(({ kind }) => kind)).toEqual(['opening', 'credit', 'profile']);
    expect([lastEntry().includes('Secret'), await stage.balance(ANN)]).toEqual([false, 100n]);
  });

  it('is hidden after a crash between the two writes, and the next read takes it out', async () => {
    onNextPut(stage.north, () => Promise.reject(new Error('crash')));
    expect([(await ann.erase()).status, lastEntry()]).toEqual([500, expect.stringContaining('Secret')]);
    expect(await ann.profile()).toEqual({});
    expect(lastEntry()).not.toContain('Secret');
  });

  it('is taken out again by a restore, if its entry was lost and a teller has copied the name since', async () => {
    await ann.erase();
    await stage.remove(entryKey(ANN, 2));
    await ann.pay();
    await expectRestored();
    expect(lastEntry()).not.toContain('Secret');
  });
});

it.each([
  [{}, /must change one of these/],
  [{ status: 'asleep' }, /^status: /],
  [{ name: 'x'.repeat(71) }, /^name: /],
  [{ metadata: { a: 1 } }, /metadata/],
  [{ name: 'Anna', status: 'closed' }, /must change one of these/],
])('refuses the change %j, and keeps the profile', async (body, cause) => {
  await ann.open();
  expect((await ann.change(body)).body).toMatchObject({ status: 400, detail: expect.stringMatching(cause) });
  expect(await ann.profile()).toEqual(PROFILE);
});

it('erases nothing of a treasury, or of an account that does not exist', async () => {
  const ids = ['north-treasury-eur', 'north-nobody', 'west-ann', 'no id'];
  const answered = await Promise.all(ids.map((id) => named(stage, id).erase(OLGA)));
  expect([answered.map(({ status }) => status), stage.profiles.items()]).toEqual([[403, 404, 404, 404], []]);
});
