import type { Priority } from '../../shared/ledger/transfer.ts';
import { laneNames } from '../../shared/routing/lanes.ts';
import type { DecimalMark } from '../csv/number.ts';
import { readText } from '../csv/table.ts';
import { connect } from '../deployment.ts';
import { type GlobalOptions, print, printable, table } from '../output.ts';
import type { Method } from '../planner/choose.ts';
import { type ProblemOptions, problemOf } from '../planner/constraints.ts';
import { makePlan, type Plan } from '../planner/plan.ts';
import { readTraces } from '../planner/traces.ts';

const MOST_WORKLOADS_SHOWN = 8;

const WHY: Record<Method, string> = {
  means: 'mean-balancing',
  gemom: 'a search on the normal model (GEMOM)',
  replay: 'a search on replays of the traces',
};

export interface PlanOptions extends GlobalOptions, ProblemOptions {
  priority: Priority;
  method?: Method;
  decimal?: DecimalMark;
  encoding: string;
  apply?: boolean;
}

export async function plan(file: string, options: PlanOptions): Promise<void> {
  const deployment = options.apply ? await connect(options) : undefined;
  const traces = readTraces(await readText(file, options.encoding), options.decimal);
  const made = makePlan(
    problemOf(traces, options),
    traces.names,
    laneNames(options.priority, options.lanes),
    options.method,
  );
  const version =
    deployment && (await (await import('../planner/apply.ts')).applyPlan(deployment, made, options.priority));
  print(options, { ...made, version }, describe(made) + (version ? `\nApplied as version ${version}.` : ''));
  for (const warning of made.warnings) console.error(printable(warning));
}

const percent = (risk?: number): string => (risk === undefined ? '' : `${(100 * risk).toFixed(2)}%`);

function describe({ method, lanes, mirrors, leftOut, comparison }: Plan): string {
  const listed = (names: string[]): string => {
    const shown = names
      .slice(0, MOST_WORKLOADS_SHOWN)
      .map((name) => (Object.hasOwn(mirrors, name) ? `${name} (${mirrors[name]})` : name));
    return [...shown, ...(names.length > shown.length ? [`and ${names.length - shown.length} more`] : [])].join(', ');
  };
  const laneRows = lanes.map((lane) => ({
    lane: lane.name,
    predicted: percent(lane.risk),
    replayed: percent(lane.replayedRisk),
    ifItFails: percent(lane.riskIfItFails),
    workloadsAndMirrors: listed(lane.workloads),
  }));
  const methodRows = comparison.map(({ name, predicted, replayed, unseen }) => ({
    assignment: name,
    predicted: percent(predicted),
    replayed: percent(replayed),
    onUnseenData: percent(unseen),
  }));
  return [
    `Planned by ${WHY[method]}. A risk is the share of intervals in which a lane is over its capacity.`,
    table(laneRows, ['lane', 'predicted', 'replayed', 'ifItFails', 'workloadsAndMirrors']),
    ...(leftOut.length > 0 ? [printable(`Left out: ${listed(leftOut)}.`)] : []),
    table(methodRows, ['assignment', 'predicted', 'replayed', 'onUnseenData']),
  ].join('\n\n');
}
