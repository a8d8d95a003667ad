import { apiEvent } from '../../cli/meter/lambda-events.ts';
import { Violation } from './model.ts';
import { HOUR_MS } from './weather.ts';

// Few accounts and small balances, so that writers collide and funds run out.
const CUSTOMERS = ['north-ann', 'north-ben', 'south-cat', 'south-dan'];
const TREASURIES = ['north-treasury-eur', 'south-treasury-eur'];
const ODD_PAYEES = ['south-nobody', 'south-dollars', 'north-treasury-eur'];
const LONG_LIFETIME_MS = 160 * HOUR_MS;

/** People and programs who call the API. They repeat a request until it is answered, and sometimes send it twice at once. */
export function createClients({ chance, weather, scheduler, model, callApi, transfers }) {
  const unsent = [];
  let unanswered = 0;
  let ordersLeft = transfers;

  function request(route, parts, onAnswer = () => undefined) {
    unanswered++;
    const event = apiEvent(route, { operator: true, ...parts });
    const send = () =>
      callApi(event, (response) => {
        if (response?.statusCode === 500) throw new Violation('no internal errors', `${route} answered 500`);
        if (response === undefined || response.statusCode === 503)
          return unsent.push({ send, readyAtMs: scheduler.nowMs + chance.between(0, 60_000) });
        unanswered--;
        return onAnswer(response.statusCode, JSON.parse(response.body));
      });
    unsent.push({ send, readyAtMs: scheduler.nowMs });
  }

  function placeRandomOrder() {
    const from = chance.oneOf(chance.happens(0.15) ? TREASURIES : CUSTOMERS);
    const to = chance.oneOf((chance.happens(0.15) ? ODD_PAYEES : CUSTOMERS).filter((id) => id !== from));
    const lifetimeMs = chance.happens(0.15) ? chance.oneOf([2000, 120_000, undefined]) : LONG_LIFETIME_MS;
    placeOrder(from, to, chance.between(1, 50), lifetimeMs);
  }

  function placeOrder(from, to, euros, lifetimeMs) {
    const reference = `order ${ordersLeft--}`;
    const expiresAt = lifetimeMs && new Date(scheduler.nowMs + lifetimeMs).toISOString();
    model.ordered({ reference, from, to, units: BigInt(euros) * 100n, currency: 'EUR' });

    const body = {
      to,
      amount: String(euros),
      currency: 'EUR',
      reference,
      expiresAt,
      priority: chance.oneOf(['express', 'bulk']),
    };
    for (let copies = chance.oneOf([1, 1, 1, 1, 2]); copies > 0; copies--) {
      request(
        'POST /v1/accounts/{id}/transfers',
        { id: from, headers: { 'idempotency-key': reference }, body },
        (status, answer) => {
          if (status !== 202)
            throw new Violation('sound orders are accepted', `${reference} was answered ${status} ${answer.code}`);
          model.answered(reference, answer.id);
        },
      );
    }
  }

  for (const id of CUSTOMERS) request('PUT /v1/accounts/{id}', { id, body: { currency: 'EUR' } });
  request('PUT /v1/accounts/{id}', { id: 'south-dollars', body: { currency: 'USD' } });
  const fundCustomers = () => {
    for (const id of CUSTOMERS) placeOrder(chance.oneOf(TREASURIES), id, 100, LONG_LIFETIME_MS);
  };
  // Each phase waits for the one before it to end.
  const phases = [fundCustomers, () => undefined];

  return {
    areDone: () => ordersLeft === 0 && unanswered === 0,
    futureTimes: () => unsent.map(({ readyAtMs }) => readyAtMs),
    moves() {
      const ready = unsent.filter(({ readyAtMs }) => readyAtMs <= scheduler.nowMs);
      const sends = ready.map((next) => () => unsent.splice(unsent.indexOf(next), 1)[0].send());
      if (phases.length === 0) return ordersLeft > 0 ? [...sends, placeRandomOrder] : sends;
      return unanswered === 0 && model.unfinished().length === 0 ? [() => phases.shift()()] : sends;
    },
    misbehave() {
      if (phases.length > 0 || ordersLeft === 0 || !weather.strikes('freeze or close')) return;
      const id = chance.oneOf(CUSTOMERS);
      const setStatus = (status, then) => request('PATCH /v1/accounts/{id}', { id, body: { status } }, then);
      setStatus(chance.oneOf(['frozen', 'closed']), () => chance.happens(0.85) && setStatus('open'));
    },
  };
}
