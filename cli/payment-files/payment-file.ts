import { TransferRequest } from '../../shared/http/schemas.ts';
import { AccountId } from '../../shared/ledger/ids.ts';
import { Currency } from '../../shared/ledger/money.ts';
import { Refusal } from '../../shared/ledger/refusal.ts';
import { Failure } from '../../shared/runtime/failure.ts';
import { BadCell } from '../csv/bad-cell.ts';
import type { DecimalMark } from '../csv/number.ts';
import { forEachRow } from '../csv/table.ts';
import { readAmount } from './amount.ts';
import { type Field, type Layout, layoutOf } from './columns.ts';
import { lastingId, withoutPointZero } from './row-id.ts';

export type Payment = Record<Field, string> & { line: number };

export interface RowProblem {
  line: number;
  cause: string;
}

export interface FileOptions {
  column?: string[];
  /** For rows that name none. */
  currency?: string;
  /** Put before every account in that column. */
  fromBank?: string;
  toBank?: string;
  decimal?: DecimalMark;
}

export interface PaymentFile {
  payments: Payment[];
  problems: RowProblem[];
  ignoredColumns: string[];
}

/** Checks every row, and needs no service to do so. */
export function readPayments(text: string, options: FileOptions = {}): PaymentFile {
  const layout = layoutOf(text, options.column ?? [], options.currency ? ['reference', 'currency'] : ['reference']);
  const file: PaymentFile = { payments: [], problems: [], ignoredColumns: layout.ignored };
  const lineById = new Map<string, number>();
  forEachRow(text, layout.header, (cells, line) => {
    try {
      checkAlignment(cells, layout);
      const cell = (field: Field): string =>
        joined(
          layout.positions[field].map((position) => cells[position] ?? ''),
          field,
        );
      const id = lastingId(withoutPointZero(cell('id')));
      if (lineById.has(id)) throw new BadCell(`the id "${cell('id')}" is also on line ${lineById.get(id)}`);
      lineById.set(id, line);
      file.payments.push({ line, ...paymentIn(cell, options) });
    } catch (error) {
      if (!(error instanceof BadCell || error instanceof Refusal)) throw error;
      file.problems.push({ line, cause: error.message });
    }
  });
  if (file.payments.length + file.problems.length === 0) throw new Failure('The file has no rows below its header.');
  return file;
}

/** Half of an id or an account is none. */
function joined(parts: string[], field: Field): string {
  if (field === 'reference') return parts.filter((part) => part !== '').join(' ');
  return parts.includes('') ? '' : parts.join('-');
}

/** A delimiter in a cell with no quotes shifts the rest of its row, and can cut an amount short. */
function checkAlignment(cells: string[], { header: { names, delimiter }, positions }: Layout): void {
  const next = Number(positions.amount[0]) + 1;
  const hasNoPlace = cells.length > names.length || names[next] === '';
  if (delimiter === ',' && hasNoPlace && /^\d+,\d+(\.\d+)?$/.test(`${cells[next - 1]},${cells[next]}`))
    throw new BadCell(`the amount may be "${cells[next - 1]},${cells[next]}", which needs quotes around it`);
  if (cells.slice(names.length).some((cell) => cell !== ''))
    throw new BadCell(
      `it has ${cells.length} cells, and the header has ${names.length}. A cell with "${delimiter}" in it needs quotes`,
    );
}

function paymentIn(cell: (field: Field) => string, options: FileOptions): Record<Field, string> {
  const currency = (cell('currency') || options.currency || '').toUpperCase();
  if (!Currency.safeParse(currency).success) throw new BadCell(`the currency "${currency}" is not an ISO 4217 code`);
  const [from, to] = [accountIn(cell, 'from', options.fromBank), accountIn(cell, 'to', options.toBank)];
  if (from === to) throw new BadCell(`${from} would pay itself`);
  const reference = cell('reference');
  const issue = TransferRequest.shape.reference.safeParse(reference).error?.issues[0];
  if (issue) throw new BadCell(`the reference ${issue.message}`);
  return {
    id: withoutPointZero(cell('id')),
    from,
    to,
    amount: readAmount(cell('amount'), currency, options.decimal),
    currency,
    reference,
  };
}

function accountIn(cell: (field: Field) => string, field: 'from' | 'to', bank: string | undefined): string {
  if (cell(field) === '') throw new BadCell(`"${field}" is empty`);
  const id = (bank ? `${bank}-${cell(field)}` : cell(field)).toLowerCase();
  const issue = AccountId.safeParse(id).error?.issues[0];
  if (issue === undefined) return id;
  const cure = id.includes('-') ? '' : `. Put a bank before it with --${field}-bank NAME`;
  throw new BadCell(`"${field}" is "${id}", but ${issue.message}${cure}`);
}
