import { runUntilQuiet } from '../../shared/kit/testing/simulator/run-loop.ts';
import { HOUR_MS } from '../../shared/kit/testing/simulator/scheduler.ts';
import { demand } from '../../shared/kit/testing/simulator/violation.ts';
import { OVERDUE_AFTER_MS } from '../common/memory-api.ts';
import type { Bank } from './actors/bank.ts';
import type { World } from './world.ts';

// Once faults stop: enough for a busy bank's ten repeats a round, and for a clock that ran an hour fast.
const MOST_CALM_ROUNDS = 20;
// A larger backlog has to share those repeats, so a round counts for less.
const USUAL_BACKLOG = 50;
const LONGEST_STORM_TURNS = 10_000;
// Enough for clients to go on asking while a restore waits for a function that has paused for 30 hours.
const MOST_TURNS = 500_000;

/** Faults strike until some time after the last order is answered. Then every transfer must end by itself. */
export async function runToEnd(world: World, banks: Bank[]): Promise<void> {
  const { stage, clock, chance, weather, scheduler, model, parts } = world;
  const strikes = weather.add({ 'jump in time': 0.002 });
  const longestJumpMs = Math.min(30 * HOUR_MS, ...parts.flatMap((part) => part.longestJumpMs ?? []));
  let stormTurnsLeft = chance.between(100, 800);
  // By transfer, since a paused API call may store one long after the faults have stopped.
  const calmRounds = new Map<string, number>();
  let watchdogAtMs = clock.nowMs + OVERDUE_AFTER_MS;
  let dueAtMs = watchdogAtMs;

  function judgeProgress(): void {
    if (stormTurnsLeft >= 0 || parts.some((part) => part.excusesDelay?.())) return;
    const backlog = model.unfinished().filter(({ restsUntilMs }) => restsUntilMs <= clock.nowMs);
    for (const { id, state } of backlog) {
      const rounds = (calmRounds.get(`${id} ${state}`) ?? 0) + Math.min(1, USUAL_BACKLOG / backlog.length);
      calmRounds.set(`${id} ${state}`, rounds);
      demand(rounds <= MOST_CALM_ROUNDS, 'invariant 6', `${id} stays ${state} after faults have stopped`);
    }
  }

  async function beforeTurn(turn: number): Promise<void> {
    const isProlonged = parts.some((part) => part.prolongsStorm?.());
    if ((world.clients.areDone() && !isProlonged) || turn > LONGEST_STORM_TURNS) stormTurnsLeft--;
    if (stormTurnsLeft === 0) {
      weather.isCalm = true;
      world.heldUpPayers.clear();
      world.note('faults stop');
    }
    for (const part of parts) part.misbehave?.();
    if ((!isProlonged || chance.happens(0.1)) && strikes('jump in time'))
      clock.advance(chance.oneOf([600_000, 600_000, HOUR_MS, longestJumpMs]));

    // While all transfers rest, the watchdog has nothing to do until the first runs out.
    dueAtMs = Math.max(watchdogAtMs, Math.min(...model.unfinished().map(({ restsUntilMs }) => restsUntilMs)));
    if (clock.nowMs < dueAtMs) return;
    judgeProgress();
    watchdogAtMs = clock.nowMs + chance.between(10 * 60_000, HOUR_MS);
    await scheduler.make(() => banks.map((bank) => bank.runWatchdog()));
  }

  const actors = [...parts, { futureTimes: () => [dueAtMs] }];
  const loop = { stage, scheduler, actors, beforeTurn, pick: chance.oneOf, mostTurns: MOST_TURNS };
  demand(await runUntilQuiet(loop), 'invariant 6', `the system is still busy after ${MOST_TURNS} turns`);
}
