import { HOUR_MS } from '../../../../shared/kit/testing/simulator/scheduler.ts';
import { CUSTOMERS, LONG_LIFETIME_MS, unitsOf } from '../../../simulation/actors/clients.ts';
import type { SimulatedFeature } from '../../../simulation/part.ts';
import type { World } from '../../../simulation/world.ts';
import { Hold } from './hold.ts';

export const holds: SimulatedFeature = {
  flow: 'hold',
  join: (world) => ({
    ways: { hold: { weight: 2, place: () => placeHold(world) } },
    orderVariant: { hold: true },
    asksForStep({ state, decidedAt }) {
      if (state === 'captured') return 'to';
      return state === 'held' && decidedAt ? 'from' : undefined;
    },
    recoveryRules: {
      rests: ({ state, decidedAt }) => state === 'held' && !decidedAt,
      isPayment: ({ decidedAt, captureAmount }, before, { caller }) =>
        !!caller && !!decidedAt && !before?.decidedAt && captureAmount !== '0',
    },
  }),
};

/** Places a hold. Its payer acts on it once it is held, and they are ready. */
export function placeHold(world: World, isReady = (_payer: string) => true): void {
  const { chance, scheduler, api, clients, model } = world;
  const wish = clients.wish();
  const { from, euros } = wish;

  /** Captures and voids race each other and the expiry. Or the payer does nothing, or closes the account. */
  function end(id: string, hold: Hold): void {
    if (CUSTOMERS.includes(from) && chance.happens(0.1))
      api.setStatus(from, 'closed', () => api.setStatus(from, 'open'));
    for (let count = chance.oneOf([0, 1, 1, 2, 2, 3]); count > 0; count--) {
      const part = chance.oneOf([undefined, euros, chance.between(1, euros + 1)]);
      const [ending, body] = part ? [`${unitsOf(part)}`, { amount: `${part}` }] : ['cancelled'];
      hold.asksFor(ending);
      api.request(`POST /v1/transfers/{id}/${part ? 'capture' : 'void'}`, { id, body }, (status, answer) => {
        clients.expectAccepted(id, [202, 409].includes(status) || answer.code === 'exceeds_hold', answer);
        if (status === 202) hold.wasTold(ending);
      });
    }
  }

  const expiresAt = clients.deadline(chance.oneOf([5000, 2 * HOUR_MS, LONG_LIFETIME_MS, LONG_LIFETIME_MS]));
  clients.placeTransfer(Hold, wish, { hold: true, expiresAt }, (id, hold) => {
    const isDue = (): boolean => model.stateOf(id) === 'held' && isReady(from);
    scheduler.when(isDue, () => end(id, hold));
  });
}
