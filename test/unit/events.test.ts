import { readFileSync } from 'node:fs';
import { HTTP } from 'cloudevents';
import { describe, expect, it } from 'vitest';
import { attributesOf, eventBody, TransferEvent, transferEvent } from '../../shared/events/transfer-event.ts';
import { later } from '../../shared/ledger/time.ts';
import { aTransfer, NOW, someTerms } from '../support/builders.ts';

const refunded = aTransfer(someTerms(), {
  state: 'refunded',
  reason: 'account_closed',
  reference: 'Rent',
  attempt: 3,
  debitedAt: later(NOW, 100),
  endedAt: later(NOW, 300),
  debitVersion: 7,
  refundVersion: 8,
});
const event = transferEvent(refunded, 'dev');

describe('an event', () => {
  it('is exactly what its page shows, with nothing of the stored format', () => {
    const page = readFileSync(new URL('../../docs/events.md', import.meta.url), 'utf8');
    expect(JSON.parse(JSON.stringify(event))).toEqual(JSON.parse(/```json\n(.*?)```/s.exec(page)[1]));
    expect(attributesOf(event)).toEqual({ type: event.type, currency: 'EUR', payerBank: 'north', payeeBank: 'south' });
  });

  it("is valid to the CloudEvents project's own SDK", () => {
    const received = HTTP.toEvent({
      headers: { 'content-type': 'application/cloudevents+json' },
      body: JSON.stringify(event),
    });
    expect([received.validate(), received.id, received.data.amount]).toEqual([true, event.id, '25.00']);
  });

  it('has only characters that SQS takes, whatever its reference holds', () => {
    const reference = '\u0000\u001f\ufffe\\\uffff\u{10ffff}';
    const body = eventBody(transferEvent({ ...refunded, reference }, 'dev'));
    expect(body).toMatch(/^[ -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]*$/u);
    expect(JSON.parse(body).data.reference).toBe(reference);
  });

  it('is still read once it has gained a field and a reason', () => {
    const newer = { ...event, traceparent: 'x', data: { ...event.data, purpose: 'y', reason: 'new_reason' } };
    expect(TransferEvent.parse(newer).data.reason).toBe('new_reason');
  });
});
