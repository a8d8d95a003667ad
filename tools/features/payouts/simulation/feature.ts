import type { ProviderEvent } from '../../../../shared/features/payouts/provider/provider.ts';
import type { Part, SimulatedFeature } from '../../../simulation/part.ts';
import type { World } from '../../../simulation/world.ts';
import { payoutActs } from './acts.ts';
import { Debts, judgeRestoredDebts } from './debts.ts';
import { createJobs } from './jobs.ts';
import { createPayments, expectBookings } from './payments.ts';
import { Payout, transferIdOf } from './payout.ts';
import { createProvider } from './provider.ts';
import { createReconciler } from './reconciler.ts';
import { createSenders } from './senders.ts';

export const payouts: SimulatedFeature = {
  flow: 'payout',
  join(world) {
    const hasProvider = ['payout', 'debt'].includes(world.flow);
    const debts = new Debts(world.books);
    for (const part of hasProvider ? providerParts(world, debts) : []) world.add(part);
    return {
      acts: (vandal) => payoutActs(vandal, hasProvider),
      rules: debts,
      recoveryRules: {
        rests: ({ terms }) => (terms.destination ? false : undefined),
        isPayment: ({ intent }, before) => (intent?.sends ?? 0) > (before?.intent?.sends ?? 0),
        mayBeReported: ({ terms }) => terms.destination !== undefined,
        judgeEnd: judgeRestoredDebts,
      },
    };
  },
};

/** The provider with its callbacks, which are lost, repeated and reordered, and all who deal with it. */
function providerParts(world: World, debts: Debts): Part[] {
  const { chance, weather, scheduler, books } = world;
  const strikes = weather.add({ 'lost callback': 0.2, 'repeated callback': 0.3 });
  function callBackSoon(event: ProviderEvent): void {
    // It gives up in the end.
    const repeat = (): unknown => chance.happens(0.85) && callBackSoon(event);
    scheduler.later(chance.oneOf([0, 0, 2000, 600_000]), () => jobs.callBack(event, repeat));
  }

  const provider = createProvider(world, {
    onPaid({ payoutId }, isLate) {
      const order = books.transfers.get(transferIdOf(payoutId));
      if (order instanceof Payout) order.wasPaid(isLate);
    },
    onMoved: (movement) => expectBookings(books, movement),
    onEvent(event) {
      if (strikes('lost callback')) return;
      for (let copies = strikes('repeated callback') ? 3 : 1; copies > 0; copies--) callBackSoon(event);
    },
  });
  const jobs = createJobs(world, provider, debts);
  return [
    provider,
    createSenders(world, provider, jobs, debts),
    createPayments(world, provider),
    createReconciler(world, provider, jobs),
  ];
}
