import { beforeEach, describe, expect, inject, it } from 'vitest';
import { enterSandbox } from '../../cli/sandbox/environment.ts';
import { twoBanks } from '../support/banks.ts';
import { namedError, onNext } from '../support/faults.ts';

enterSandbox(inject('emulator'));

let banks;
beforeEach(async () => {
  banks = await twoBanks();
});

const pay = (headers = {}) =>
  banks.call('POST /v1/accounts/{id}/transfers', {
    id: 'north-alice',
    headers: { 'idempotency-key': 'rent', ...headers },
    body: { to: 'south-bob', amount: '25', currency: 'EUR' },
  });
const failWith = (name) => () => Promise.reject(namedError(name));

describe('the API under faults', () => {
  it('retries a put that meets a transaction', async () => {
    onNext(banks.dynamo, 'PutItem', failWith('TransactionConflictException'), 2);
    expect((await pay()).status).toBe(202);
  });

  it('makes one transfer when the answer to its put is lost', async () => {
    onNext(banks.dynamo, 'PutItem', ({ proceed }) => proceed().then(failWith('TimeoutError')));
    expect((await pay()).status).toBe(202);
    expect((await banks.audit()).transfers.accepted).toBe(1);
  });

  it('asks for a retry when it stays throttled', async () => {
    onNext(banks.dynamo, 'PutItem', failWith('ThrottlingException'), 8);
    expect(await pay()).toMatchObject({ status: 503, headers: { 'retry-after': '1' }, body: { code: 'try_again' } });
  });

  it("keeps an unexpected error's text to itself", async () => {
    onNext(banks.dynamo, 'Query', failWith('secret-table-name'));
    const answer = await pay();
    expect(answer).toMatchObject({ status: 500, body: { code: 'internal_error' } });
    expect(JSON.stringify(answer)).not.toContain('secret');
  });

  it('waits as long as was asked and then answers 202, even if reads fail', async () => {
    onNext(banks.dynamo, 'GetItem', failWith('ThrottlingException'), 3);
    expect(await pay({ prefer: 'wait=3' })).toMatchObject({ status: 202, body: { state: 'accepted' } });
    expect(banks.clock.pauses.reduce((sum, pause) => sum + pause)).toBe(3000);
  });
});
