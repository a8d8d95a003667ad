import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { CURRENCY, type Lab } from '../cli/lab/lab.ts';
import { backlog, pause } from '../cli/lab/sabotage.ts';
import type { TransferView } from '../shared/http/schemas.ts';
import { treasuryId } from '../shared/ledger/ids.ts';
import type { Priority } from '../shared/ledger/transfer.ts';
import { healthOf } from '../shared/operations/health.ts';
import type { Benchmark } from './finding.ts';
import { inOwnSandbox } from './own-sandbox.ts';
import { quantile, rounded } from './statistics.ts';

const [BACKLOG, PAYERS, PROBES, BETWEEN_PROBES_MS] = [2000, 100, 40, 100];

export const latencyMsOf = ({ history }: TransferView): number =>
  Date.parse(String(history.at(-1)?.at)) - Date.parse(String(history[0]?.at));

async function until(isSo: () => Promise<boolean>): Promise<void> {
  while (!(await isSo())) await sleep(500);
}

/** Queues the backlog, lets the tellers go, and sends express transfers behind it. Gives their times from accepted to settled. */
async function probeBehind(
  lab: Lab,
  payers: string[],
  payees: string[],
  priorityOf: (position: number) => Priority,
): Promise<number[]> {
  const pay = (position: number, priority: Priority): Promise<TransferView> =>
    lab.api.pay(String(payers[position % PAYERS]), randomUUID(), {
      to: payees[position % PAYERS],
      amount: '0.01',
      currency: CURRENCY,
      priority,
    });
  const resume = await pause(lab, lab.home, 'teller');
  await pMap(Array(BACKLOG).keys(), (position) => pay(position, priorityOf(position)), { concurrency: 6 });
  await until(async () => (await backlog(lab.home)) >= BACKLOG);
  await resume();

  const probes: TransferView[] = [];
  for (let position = 0; position < PROBES; position++, await sleep(BETWEEN_PROBES_MS))
    probes.push(await pay(position, 'express'));
  // The times are the ledger's own, so nothing needs to poll while they are being made.
  await until(
    async () =>
      (await Promise.all([lab.home, lab.away].map(backlog))).every((count) => count === 0) &&
      (await healthOf(lab.home)).unfinished === 0,
  );
  return (await lab.ended(probes)).map(latencyMsOf);
}

/**
 * The emulator runs one batch of a lane at a time, so concurrency is the number of lanes. A shared lane of the same
 * concurrency is therefore all of the lanes, with the backlog spread evenly over them.
 */
export const lanes: Benchmark = ({ say }) =>
  inOwnSandbox(async (lab) => {
    const open = (bank: Lab['home']): Promise<string[]> =>
      pMap(Array(PAYERS), () => lab.account(bank, 'bench'), { concurrency: 4 });
    const [payers, payees] = [await open(lab.home), await open(lab.away)];
    await lab.ended(
      await pMap(payers, (payer) => lab.pay(treasuryId(lab.home.name, CURRENCY), payer, '100'), { concurrency: 4 }),
    );

    say('With the backlog on the bulk lanes');
    const apart = quantile(await probeBehind(lab, payers, payees, () => 'bulk'), 0.95);
    say('With the backlog on every lane');
    const shared = quantile(
      await probeBehind(lab, payers, payees, (position) =>
        Math.floor(position / PAYERS) % 2 === 0 ? 'bulk' : 'express',
      ),
      0.95,
    );
    await lab.checkAudit();
    return [
      {
        measure: `Express p95 behind ${BACKLOG} bulk transfers`,
        result: `${rounded(apart / 1000)} s, against ${rounded(shared / 1000)} s shared: ${rounded(shared / apart)} times lower`,
        target: '5 times lower',
        isMet: shared >= 5 * apart,
      },
    ];
  });
