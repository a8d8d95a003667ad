import { balanceMeans } from './balance.ts';
import { type Assignment, during, LEFT_OUT, type Problem, risksOf, sumOf } from './problem.ts';
import { blurredRisk, normalRisk, replayedRisk } from './risk.ts';
import { costOfRisk, Search } from './search.ts';

// Two plans differ by chance too. A search must win by this much before the simple plan is given up for it.
const MARGIN = 0.1;

export const METHODS = {
  means: balanceMeans,
  gemom: (problem: Problem): Assignment => new Search(problem, normalRisk, balanceMeans(problem)).run(),
  replay: (problem: Problem): Assignment => new Search(problem, blurredRisk, balanceMeans(problem)).run(),
};
export type Method = keyof typeof METHODS;

interface Trial {
  /** The mean over the lanes. */
  risk: number;
  riskCost: number;
  revenueLost: number;
}

/** Fits on each half of the traces, and replays the result on the other. */
export function crossValidate(problem: Problem, method: (problem: Problem) => Assignment): Trial[] {
  const middle = Math.floor(Number(problem.series[0]?.length) / 2);
  const [early, late] = [during(problem, 0, middle), during(problem, middle)];
  return [[early, late] as const, [late, early] as const].map(([fitted, unseen]) => {
    const assignment = method(fitted);
    const risks = risksOf(unseen, assignment, replayedRisk);
    return {
      risk: sumOf(risks) / risks.length,
      riskCost: sumOf(risks.map((risk) => costOfRisk(problem, risk))),
      revenueLost: sumOf(problem.profit?.revenues.filter((_, workload) => assignment[workload] === LEFT_OUT) ?? []),
    };
  });
}

/**
 * Mean-balancing, unless a search clearly beats it, and loses on neither half. The search is judged on halves that it had
 * not seen, against the very plan that would be taken in its place.
 */
export function bestMethod(problem: Problem, trials: Record<Method, Trial[]>): Method {
  const balanced = balanceMeans(problem);
  const rival = crossValidate(problem, () => balanced);
  const costOf = (some: Trial[]): number => sumOf(some.map(({ riskCost, revenueLost }) => riskCost + revenueLost));
  const riskOf = (some: Trial[]): number => sumOf(some.map(({ risk }) => risk));
  const wins = (own: Trial[]): boolean =>
    own.every((trial, half) => costOf([trial]) <= costOf(rival.slice(half, half + 1))) &&
    costOf(own) < costOf(rival) * (1 - MARGIN) &&
    riskOf(own) < riskOf(rival) * (1 - MARGIN);
  const winners = (['gemom', 'replay'] as const).filter((method) => wins(trials[method]));
  return winners.sort((first, second) => costOf(trials[first]) - costOf(trials[second]))[0] ?? 'means';
}
