import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../failure.ts';
import { servingPid, waitForValkey } from '../../sandbox/valkey.ts';
import type { Experiment } from '../lab.ts';
import { durationMs, summarize } from '../timing.ts';

const PHASE_MS = 3000;

export const cacheOutage: Experiment = {
  name: 'cache-outage',
  summary: 'Valkey hangs, and is then killed, while a customer reads and pays. No request fails.',
  page: 'consistency',
  async run(lab) {
    const cacheUrl = String(lab.deployment.cacheUrl);
    const pid = await servingPid(cacheUrl);
    if (pid === undefined) throw new Failure("The sandbox's Valkey is not serving.");
    const { payer, payee } = await lab.twoAccounts();
    const customer = await lab.customer('lab');
    const source = async (): Promise<unknown> =>
      (await customer.exchange('getAccount', { id: payer })).headers.get('cache-status');
    let payments = 0;

    /** Any failed request ends the experiment. */
    async function traffic(
      phase: string,
      query: Record<string, string>,
      midway: () => unknown = () => undefined,
    ): Promise<void> {
      const readsMs: number[] = [];
      for (const endMs = Date.now() + PHASE_MS; Date.now() < endMs || readsMs.length < 10; ) {
        if (readsMs.length % 20 === 0)
          await customer.pay(payer, `payment ${payments++}`, { to: payee, amount: '1.00', currency: 'EUR' });
        if (readsMs.length === 5) midway();
        readsMs.push(await durationMs(() => customer.call('getAccount', { id: payer, query })));
        // Slow enough for a customer's rate limit.
        await sleep(15);
      }
      lab.say(`Reads ${phase}: ${summarize(readsMs)}.`);
    }

    await traffic('that skip the cache', { consistency: 'strong' });
    const resume = async (): Promise<unknown> => process.kill(pid, 'SIGCONT');
    lab.undo(() =>
      resume()
        .catch(() => undefined)
        .then(() => waitForValkey(cacheUrl)),
    );
    await traffic('while Valkey is paused', {}, () => process.kill(pid, 'SIGSTOP'));
    lab.check('reads go around it', await source(), 'giro; fwd=bypass');
    await resume();
    await lab.checkSoon('once it runs again, they hit', source, 'giro; hit');

    await traffic('while Valkey is dead', {}, () => process.kill(pid, 'SIGKILL'));
    await lab.checkSoon('the sandbox starts an empty one, and they hit', source, 'giro; hit');
    await lab.checkSoon(`all ${payments} payments have arrived`, () => lab.balance(payee), `${payments}.00`);
  },
};
