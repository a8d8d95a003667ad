import { describe, expect, it } from 'vitest';
import { problemOf } from '../../cli/planner/constraints.ts';
import { correlatedTraces } from '../../cli/planner/made-up-traces.ts';
import { makePlan } from '../../cli/planner/plan.ts';
import { normalRisk, upperTail } from '../../cli/planner/risk.ts';
import { readTraces } from '../../cli/planner/traces.ts';
import { laneNames } from '../../shared/routing/lanes.ts';

function planFor(traces, options) {
  const all = { bound: 0.1, ...options };
  return makePlan(problemOf(traces, all), traces.names, laneNames('express', all.lanes), all.method);
}
const tracesOf = (columns) => ({
  names: Object.keys(columns),
  series: Object.values(columns).map((rates) => Float64Array.from(Array(10).fill(rates).flat())),
});
const laneOf = ({ lanes }, name) => lanes.find(({ workloads }) => workloads.includes(name))?.name;
const bursty = correlatedTraces({ workloads: 16, trades: 4, intervals: 400 });
const flat = tracesOf({ a: [4], b: [3], c: [2], d: [1] });

describe('the normal model', () => {
  it.each([
    [0, 0.5],
    [1, 0.1586553],
    [-1.96, 0.9750021],
    [3, 0.0013499],
  ])('has the tail of %d as %d', (z, tail) => {
    expect(upperTail(z)).toBeCloseTo(tail, 6);
  });

  it.each([
    ['together', [9, 11], upperTail(1)],
    ['apart', [11, 9], 0],
  ])('counts the covariance of two workloads that move %s', (_, other, risk) => {
    expect(normalRisk(22, Float64Array.of(9, 11), Float64Array.from(other), new Float64Array(2))).toBeCloseTo(risk, 9);
  });
});

describe('a plan', () => {
  it.each([undefined, 'gemom'])(
    "halves mean-balancing's overloads when bursts are correlated, by the method %s",
    (method) => {
      const [plan, balanced] = planFor(bursty, { lanes: 4, capacity: 1000, method }).comparison;
      expect(balanced.unseen).toBeGreaterThan(0.02);
      expect(plan.unseen).toBeLessThan(balanced.unseen / 2);
    },
  );

  it('is mean-balancing when what a search learns from one half is wrong in the other', () => {
    const [early, late] = [
      [9, 1],
      [1, 9],
    ].map((pair) => Array(20).fill(pair).flat());
    const halves = { a: [early, early], b: [early, late], c: [late, early], d: [late, late] };
    const traces = {
      names: Object.keys(halves),
      series: Object.values(halves).map((each) => Float64Array.from(each.flat())),
    };
    const { method, comparison } = planFor(traces, { lanes: 2, capacity: 12 });
    expect([method, comparison[0].replayed]).toEqual(['means', comparison[1].replayed]);
  });

  it('gives each workload a mirror that does not burst with it', () => {
    const plan = planFor(tracesOf({ a: [9, 1, 1], b: [9, 1, 1], c: [1, 9, 1] }), { lanes: 3, capacity: 12 });
    expect([plan.mirrors.a, plan.mirrors.b]).toEqual([laneOf(plan, 'c'), laneOf(plan, 'c')]);
    expect(plan.lanes.map(({ riskIfItFails }) => riskIfItFails)).toEqual([0, 0, 0]);
  });

  it.each(['means', 'gemom', 'replay'])(
    'honours pins and keeping apart, on mirrors too, by the method %s',
    (method) => {
      const plan = planFor(flat, { lanes: 3, capacity: 5, pin: ['a=3', 'b=3'], apart: ['c,d', 'a,c'], method });
      expect(['a', 'b'].map((name) => laneOf(plan, name))).toEqual(['express-3', 'express-3']);
      expect(new Set(['a', 'c', 'd'].map((name) => laneOf(plan, name))).size).toBe(3);
      expect(plan.mirrors.a).toBe(laneOf(plan, 'd'));
    },
  );

  it('that breaks the bound says so', () => {
    expect(planFor(flat, { lanes: 2, capacity: 5 })).toMatchObject({ isWithinBound: true, warnings: [] });
    expect(planFor(flat, { lanes: 2, capacity: 3.5 })).toMatchObject({
      isWithinBound: false,
      warnings: [expect.stringContaining('breaks the bound of 0.1')],
    });
  });

  it('with a penalty leaves out the workload that is worth least', () => {
    const options = { lanes: 1, capacity: 7.5, revenue: ['a=9', 'b=1', 'c=5', 'd=5'] };
    expect([100, 0.01].map((penalty) => planFor(flat, { ...options, penalty }).leftOut)).toEqual([['b'], []]);
  });

  it.each([
    [{ apart: ['a,b,c'] }, 'No way was found'],
    [{ apart: ['a,b'], pin: ['a=1', 'b=1'] }, 'No way was found'],
    [{ pin: ['a=3'] }, 'from 1 to 2'],
    [{ pin: ['z=1'] }, 'no workload "z"'],
    [{ revenue: ['a=1'] }, 'needs a --penalty'],
  ])('cannot have %j', (options, cause) => {
    expect(() => planFor(flat, { lanes: 2, capacity: 5, ...options })).toThrow(cause);
  });
});

describe('traces', () => {
  const expected = { names: ['a', 'b'], series: [Float64Array.of(1.5, 2, 3, 4), Float64Array.of(1200, 0, 0.125, 8)] };

  it.each([
    'time,a,b\n1,1.500,1.2e3\n2,2,0\n3,3,0.125\n4,4,8',
    'Rates;March\r\n\r\n;a;b;\r\n1.3.;1,5;1 200;\r\n2.3.;2;0;\r\n;;;\r\n3.3.;3;0,125;\r\n4.3.;4;8;\r\n',
  ])('are read from %j', (text) => {
    expect(readTraces(text)).toEqual(expected);
  });

  it.each([
    ['t;a\n1;1.250', /^Line 2: .*--decimal/],
    ['t,a,b\n1,1,', /^Line 2: b is ""/],
    ['t,a\n1,-1', /not a rate/],
    ['t,a\n1,1,5', /more cells/],
    ['t,a\n1,1\nTotal,1', /^Line 3: .*not a time/],
    ['t,a,a\n', /"a" twice/],
    ['1,2,3\n2,3,4\n', /need a header/],
    ['t,a\n1,1', /the traces have 1\./],
  ])('%j are refused', (text, cause) => {
    expect(() => readTraces(text)).toThrow(cause);
  });
});
