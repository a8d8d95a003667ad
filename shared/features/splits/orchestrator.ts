import type { SQSRecord } from 'aws-lambda';
import { writeAll } from '../../kit/consumer/commit.ts';
import { claimWrite } from '../../kit/consumer/dedupe-record.ts';
import { batchResponse, outcomeOfError, parkOrPostpone } from '../../kit/consumer/delivery.ts';
import { logOutcome } from '../../kit/consumer/log-outcome.ts';
import type { Outcome, Write } from '../../kit/consumer/types.ts';
import { mapConcurrently } from '../../kit/runtime/concurrent.ts';
import { isTransientError, type Table } from '../../kit/runtime/dynamo.ts';
import { retry } from '../../kit/runtime/retry.ts';
import type { Timestamp } from '../../kit/runtime/time.ts';
import { startSpan } from '../../kit/runtime/tracing.ts';
import { spanOfStep } from '../../kit/saga/saga.ts';
import { ImpossibleStep } from '../../kit/saga/state-table.ts';
import { dedupeOf, type StepTaker, workOf } from '../../kit/saga/take-steps.ts';
import { bankOf } from '../../ledger/bank-of.ts';
import { flowOf } from '../../ledger/flows.ts';
import { stepIn } from '../../ledger/messaging/step-message.ts';
import { getAccount } from '../../ledger/store/accounts.ts';
import type { TellerOptions, TellerPart } from '../../ledger/teller/parts.ts';
import { posting } from '../../ledger/teller/postings.ts';
import type { Step } from '../../ledger/transfer.ts';
import { TRANSFER_SAGA } from '../../ledger/transfer-saga.ts';
import { endingUpdate } from '../holds/store.ts';
import type { LegTerms } from './flow.ts';
import { type Command, orchestrate } from './splits.ts';
import { getLegs, readyUpdate } from './store.ts';

type LegStep = Step & { terms: LegTerms };

/** Its step says only "look at this split", so it needs no dedupe record: a repeat finds nothing to do. */
export const orchestrator: TellerPart = { wrap: withOrchestrator };

function withOrchestrator(teller: StepTaker, options: TellerOptions): StepTaker {
  function legIn(record: SQSRecord): LegStep | undefined {
    const step = stepIn(record);
    const isOurs = step?.kind === 'orchestrate' && bankOf(step.terms.from) === options.bank;
    return isOurs && 'split' in step.terms ? (step as LegStep) : undefined;
  }

  const lookAtSplits: StepTaker = async ({ Records }) => {
    // One look answers every leg that has asked. One payer's splits go in turn, since they write to one account.
    const bySplit = new Map<string, Promise<Outcome<string>>>();
    const lastByPayer = new Map<string, Promise<unknown>>();
    const outcomes = Records.map(async (record) => {
      const step = legIn(record) as LegStep;
      const span = startSpan(spanOfStep(TRANSFER_SAGA, 'take', step));
      const leg = step.terms;
      const { from: account, split } = leg;
      const payers = payersOf(leg);
      const turn = Promise.all(payers.map((id) => lastByPayer.get(id)));
      const look = bySplit.get(split.id) ?? turn.then(() => advance(options, leg));
      if (!bySplit.has(split.id)) for (const id of payers) lastByPayer.set(id, look);
      bySplit.set(split.id, look);
      const outcome = await parkOrPostpone(options.source, record, await look);
      span.end(outcome.status);
      const command = outcome.status === 'committed' ? outcome.result : undefined;
      logOutcome(options.logger, outcome, record, 'orchestrated', {
        ...TRANSFER_SAGA.labelsOf(step),
        splitId: split.id,
        account,
        command,
      });
      return outcome;
    });
    return batchResponse(Records, await Promise.all(outcomes));
  };

  return async (event) => {
    const own = event.Records.filter(legIn);
    if (own.length === 0) return teller(event);
    const others = event.Records.filter((record) => !own.includes(record));
    const first = others.length > 0 ? (await teller({ Records: others })).batchItemFailures : [];
    return { batchItemFailures: [...first, ...(await lookAtSplits({ Records: own })).batchItemFailures] };
  };
}

function payersOf(leg: LegTerms): string[] {
  return flowOf(leg).postsTogetherTo?.(leg) ?? [leg.from];
}

function advance(options: TellerOptions, leg: LegTerms): Promise<Outcome<string>> {
  const { table, clock } = options;
  return retry(clock, isTransientError, async (): Promise<Outcome<string>> => {
    const legs = await getLegs(table, leg, clock);
    const ids = legs.some(({ state }) => state === 'accepted') ? payersOf(leg) : [];
    const payers = new Map(await mapConcurrently(ids, async (id) => [id, await getAccount(table, id)] as const));
    const now = clock.now();
    const command = legs.length > 0 ? orchestrate(payers, legs, now) : undefined;
    if (command) await writeAll(table, writesOf(table, command, now));
    return { status: 'committed', result: command?.kind ?? 'wait' };
  }).catch((error) => outcomeOfError({ isPoison: (each) => each instanceof ImpossibleStep }, error));
}

function writesOf(table: Table, command: Command, now: Timestamp): Write[] {
  switch (command.kind) {
    case 'reserve':
      return command.debits.flatMap(({ step, decision }) => {
        const work = workOf(TRANSFER_SAGA, step, posting(table, step, decision, now));
        return [claimWrite(dedupeOf(TRANSFER_SAGA, table), step, work, now), ...work.effects];
      });
    case 'await payer':
      return command.legs.map((leg) => readyUpdate(table, leg, now));
    case 'capture':
    case 'void':
      return command.endings.map(({ leg, ending }) => ({
        Update: endingUpdate(table, leg, ending, { now }),
      }));
  }
}
