import { userInfo } from 'node:os';
import type { Command } from 'commander';
import {
  acceptDifferences,
  type Difference,
  getCase,
  lineOf,
  openCases,
} from '../../../../shared/features/payouts/provider/differences.ts';
import type { BookResult, Job } from '../../../../shared/features/payouts/provider/jobs.ts';
import { Reconciliation } from '../../../../shared/features/payouts/provider/reconciliation.ts';
import { systemClock } from '../../../../shared/kit/runtime/clock.ts';
import { Failure } from '../../../../shared/kit/runtime/failure.ts';
import type { Timestamp } from '../../../../shared/kit/runtime/time.ts';
import { AccountId } from '../../../../shared/ledger/ids.ts';
import { invokeDeployed } from '../../../../shared/operations/invoke.ts';
import { pastTime } from '../../../cli/arguments.ts';
import { connect } from '../../../cli/connect.ts';
import { type GlobalOptions, print } from '../../../cli/output.ts';
import { type Deployment, functionNamed } from '../../../common/deployment.ts';
import { printable } from '../../../common/printable.ts';
import { tableNamed } from '../../../common/tables.ts';
import { providerOf } from '../deployment.ts';
import { describeDifferences, summaryOf } from './differences.ts';

const LONGEST_NOTE = 500;
const BOOKABLE_KINDS = ['before_binding', 'not_settled'];

export function register(giro: Command): void {
  const command = giro
    .command('reconcile')
    .description(
      "compare the provider's books with Giro's, and book lost callbacks; exits with 1 while a difference is open",
    )
    .option('--since <time>', 'a time with its zone, a day in UTC, or an age such as 2h; by default 24h', pastTime)
    .action(reconcile);
  command
    .command('accept <id>')
    .description('close a difference as it is, which moves no money')
    .requiredOption('--note <text>', 'why it may stand; it stays on the record')
    .action(accept);
  command
    .command('book <id>')
    .description('have Giro book what a difference is about, where only an operator can say that it should')
    .option('--holder <account>', 'for holder_unknown: the account that was given the unclaimed money')
    .action(book);
}

/** The deployed function does it, so that the provider's key stays in AWS. */
function run<Result>(deployment: Deployment, job: Job): Promise<Result> {
  providerOf(deployment);
  return invokeDeployed(functionNamed(deployment, 'reconciler'), job);
}

async function reconcile(options: GlobalOptions & { since?: Timestamp }): Promise<void> {
  const since = options.since ?? pastTime('24h');
  const result = Reconciliation.parse(await run(await connect(options), { job: 'reconcile', since }));
  const ok = result.differenceCount === (result.lostCallbackCount ?? 0);
  const table = result.differences.length > 0 && describeDifferences(result.differences, options);
  print(options, { ok, ...result }, table, summaryOf(result));
  if (!ok) process.exitCode = 1;
}

async function accept(id: string, options: GlobalOptions & { note: string }): Promise<void> {
  const note = options.note.trim();
  if (note === '' || note.length > LONGEST_NOTE) throw new Failure(`--note must have 1 to ${LONGEST_NOTE} characters.`);
  const table = tableNamed(providerOf(await connect(options)).tableName);
  // CloudTrail has whose credentials it was.
  const accepted = await acceptDifferences(table, id, { by: userInfo().username, note, at: systemClock.now() });
  if (accepted.length === 0) throw new Failure(`No difference with the id ${printable(id)} is open.`);
  print(
    options,
    { accepted },
    accepted.map((each) => `Accepted ${printable(lineOf(each))}`),
  );
}

async function book(id: string, options: GlobalOptions & { holder?: string }): Promise<void> {
  const { holder } = options;
  if (!AccountId.optional().safeParse(holder).success) throw new Failure(`"${holder}" is not an account id.`);
  const deployment = await connect(options);
  const table = tableNamed(providerOf(deployment).tableName);
  const kinds = holder ? ['holder_unknown'] : BOOKABLE_KINDS;
  const isIt = (each: Difference): boolean => each.id === id && kinds.includes(each.kind);
  const { topic } = (await openCases(table)).find(({ differences }) => differences.some(isIt)) ?? {};
  if (topic?.kind !== 'payment' && topic?.kind !== 'payout')
    throw new Failure(`No open difference of the kind ${kinds.join(' or ')} has the id ${printable(id)}.`);

  const event = { subject: { kind: topic.kind, id: topic.id } };
  const result = await run<BookResult>(deployment, { job: 'book', event, instruction: { id, holder } });
  const left = (await getCase(table, topic))?.differences ?? [];
  const outcome = result === 'booked' ? `${id} is booked.` : 'Nothing was booked.';
  print(options, { result, differences: left }, outcome, left.length > 0 && describeDifferences(left, options));
  if (left.some(isIt)) process.exitCode = 1;
}
