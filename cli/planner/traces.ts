import { Failure } from '../../shared/runtime/failure.ts';
import { BadCell } from '../csv/bad-cell.ts';
import { type DecimalMark, readNumber } from '../csv/number.ts';
import { findHeader, forEachRow } from '../csv/table.ts';

export const MOST_WORKLOADS = 3000;
const LEAST_INTERVALS = 4;
const PLAIN_NUMBER = /^\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** One rate for each interval. */
export type Series = Float64Array;

export interface Traces {
  names: string[];
  series: Series[];
}

/** A time column, and then a column of rates for each workload. */
export function readTraces(text: string, mark?: DecimalMark): Traces {
  // A row of data begins with its time.
  const scoreOf = ([first = '', ...rest]: string[]): number =>
    /^\s*\d/.test(first) ? 0 : rest.filter((name) => name.trim() !== '').length;
  const header = findHeader(text, scoreOf);
  if (scoreOf(header.names) === 0)
    throw new Failure('The traces need a header: a time column, and then a name for each workload.');
  const columns = header.names.flatMap((name, position) =>
    position > 0 && name.trim() !== '' ? [{ name: name.trim(), position }] : [],
  );
  checkNames(
    columns.map(({ name }) => name),
    header.line,
  );
  // Between commas, a point that needs no quotes is a decimal point.
  const isPointSure = mark === 'point' || (mark === undefined && header.delimiter === ',');

  function rateIn(cell: string, name: string): number {
    const isPlain = PLAIN_NUMBER.test(cell) && (isPointSure || !cell.includes('.'));
    const rate = Number(isPlain ? cell : readNumber(cell, mark));
    if (!Number.isFinite(rate)) throw new BadCell(`${name} is "${cell}", which is not a rate of 0 or more`);
    return rate;
  }

  const rows: Float64Array[] = [];
  forEachRow(text, header, (cells, line) => {
    try {
      if (!/^\d/.test(String(cells[0]))) throw new BadCell(`it begins with "${cells[0]}", which is not a time`);
      if (cells.filter((cell) => cell !== '').length > columns.length + 1)
        throw new BadCell('it has more cells than the header has names');
      rows.push(Float64Array.from(columns, ({ name, position }) => rateIn(cells[position] ?? '', name)));
    } catch (error) {
      throw error instanceof BadCell ? new Failure(`Line ${line}: ${error.message}.`) : error;
    }
  });
  if (rows.length < LEAST_INTERVALS)
    throw new Failure(`A plan needs ${LEAST_INTERVALS} intervals or more, and the traces have ${rows.length}.`);

  const series = columns.map(() => new Float64Array(rows.length));
  for (const [interval, row] of rows.entries())
    for (const [workload, rates] of series.entries()) rates[interval] = row[workload] as number;
  return { names: columns.map(({ name }) => name), series };
}

function checkNames(names: string[], line: number): void {
  if (names.length > MOST_WORKLOADS)
    throw new Failure(`The traces have more than ${MOST_WORKLOADS} workloads. Keep the busiest.`);
  const twice = names.find((name, position) => names.indexOf(name) !== position);
  if (twice !== undefined) throw new Failure(`Line ${line}: the header has "${twice}" twice.`);
}
