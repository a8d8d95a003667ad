import { Journal } from '../../../shared/journal/journal.ts';
import { namedError } from '../../../shared/kit/testing/errors.ts';
import type { Outcome, Runtime } from '../../../shared/kit/testing/simulator/scheduler.ts';
import { demand } from '../../../shared/kit/testing/simulator/violation.ts';
import type { Around } from '../../../shared/kit/testing/stage/calls.ts';
import { auditAll } from '../../../shared/ledger/audit/audit.ts';
import type { JournalPosition } from '../../../shared/ledger/audit/audit-log.ts';
import { type RestoreResult, restoreBank } from '../../restore/restore.ts';
import type { Bank } from '../actors/bank.ts';
import type { JournalQueue } from '../actors/journal.ts';
import type { Recovery } from '../model/recovery.ts';
import type { Part } from '../part.ts';
import type { World } from '../world.ts';
import type { Vandal } from './vandal.ts';

const MOST_CALM_RESTORES = 6;
// It has had every change from the start. A restore reads no more of what the auditor knows.
const WHOLE_JOURNAL = { since: '' } as JournalPosition;

interface Scene {
  recovery: Recovery;
  vandal: Vandal;
  journal: JournalQueue;
  banks: Map<string, Bank>;
}

/** Answers each alarm with the real restore, while traffic and faults go on. It is often killed, and run again. */
export function createOperator(world: World, { recovery, vandal, journal, banks }: Scene): Part {
  const { clock, chance, weather, scheduler, note, count, ledgers, stage } = world;
  const { damage } = recovery;
  const streams = [...banks.values()].map(({ stream }) => stream);
  let [isRestoring, acceptsGaps, calmRestores] = [false, false, 0];

  function run(bank: string, runtime: Runtime): Promise<RestoreResult> {
    let callsLeft = !weather.isCalm && chance.happens(0.4) ? chance.between(1, 120) : Number.POSITIVE_INFINITY;
    const mortal: Around = (_, proceed) => (callsLeft-- > 0 ? proceed() : Promise.reject(namedError('Killed')));
    async function until(isDone: () => boolean): Promise<void> {
      for (let pauseMs = 200; !isDone(); pauseMs *= 1.5) await runtime.clock.sleep(Math.ceil(pauseMs));
    }
    return restoreBank({
      ...world.faultlessServicesOf(runtime, mortal),
      ...{ bank, operator: 'olga', mayCover: true, acceptsFindings: false, acceptsGaps, warn: note },
      journal: new Journal(stage.clients().bucket, runtime.clock),
      journalPositions: async () => Object.fromEntries([...banks.keys()].map((name) => [name, WHOLE_JOURNAL])),
      isQueueEmpty: async () => journal.isEmpty(),
      async catchUp(names) {
        for (const isRelayed of names.map((name) => (banks.get(name) as Bank).stream.backlog())) await until(isRelayed);
        await until(journal.catchUp());
      },
      async reviewRepairs({ shown }) {
        for (const { change } of shown) count(`repair: ${change}`);
      },
      onUnauthorized(payments) {
        for (const { transferId } of payments) recovery.wasReported(transferId);
        count('unauthorized payment');
      },
      async reviewCorrections({ corrections, shortfalls }) {
        for (const { cause } of corrections) count(`correction of ${'kind' in cause ? cause.kind : 'owner or status'}`);
        if (shortfalls.length > 0) count('cover');
      },
    });
  }

  function onEnd(ending: Outcome<RestoreResult>, beganInCalm: boolean): void {
    isRestoring = false;
    if (ending.how === 'threw' && !['Killed', 'DamagedAccount'].includes((ending.error as Error).name))
      throw ending.error;
    count(ending.how === 'returned' ? `restore ${ending.result.outcome}` : 'killed restore');
    if (ending.how !== 'returned') return;
    const { outcome, audit, stuckBanks, banks: restored } = ending.result;
    // A relay that dies between two messages of a batch leaves a number unused. Nothing is lost, as the model then checks.
    acceptsGaps ||= outcome === 'gap';
    // Its last look for new damage was at every bank, so it has mended all that has been reported.
    if (outcome === 'restored' && !hasWork() && streams.every((stream) => stream.hasRelayedDamage()))
      damage.mended = damage.done;
    // As the manual says, for findings at a bank whose damage no stream has shown.
    const named = outcome === 'findings' && stuckBanks.find((bank) => !restored.includes(bank));
    if (named) restore(named);
    else demand(!beganInCalm || outcome !== 'findings', 'a restore ends', JSON.stringify(audit?.findings));
  }

  function restore(bank: string): void {
    const { isCalm } = weather;
    // A relay that wakes late reports old damage again, and that takes one more restore.
    const most = streams.reduce((sum, stream) => sum + stream.lateRelays(), MOST_CALM_RESTORES);
    if (isCalm)
      demand(
        ++calmRestores <= most,
        'a restore ends',
        `${bank} is still damaged: ${JSON.stringify(damage.marks()[0])}`,
      );
    isRestoring = true;
    scheduler.invoke(
      `restore ${bank}`,
      (runtime) => run(bank, runtime),
      (ending) => onEnd(ending, isCalm),
      { isSteady: true, outsider: 'restore' },
    );
  }

  const hasWork = (): boolean => vandal.hasUnnoticed() || damage.marks().length > 0;

  return {
    excusesDelay: () => isRestoring || hasWork(),
    misbehave() {
      if (isRestoring || damage.marks().length === 0) return;
      isRestoring = true;
      scheduler.later(chance.oneOf([0, 1000, 600_000]), () => restore(chance.oneOf(damage.marks()).bank));
    },
    /** The scheduled audit finds what a function wrote on what it had read before a restore, and the runbook says to restore. */
    async finish(runOn) {
      if (!damage.hasStaleWrite) return;
      const [finding] = (await auditAll({ tables: ledgers.byBank, clock })).findings;
      if (finding === undefined) return;
      restore(finding.bank);
      await runOn();
    },
  };
}
