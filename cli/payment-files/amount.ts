import { CURRENCY_DIGITS } from '../../shared/ledger/currencies.ts';
import { formatAmount, parseAmount } from '../../shared/ledger/money.ts';
import { BadCell } from './bad-cell.ts';

export type DecimalMark = 'point' | 'comma';

/** Digits, plain or in groups of three (of two, as in India, before the last), and then a fraction. */
function notation(decimal: string, group: string): RegExp {
  const grouped = `[1-9]\\d{0,2}(?<mark>[${group} \\u00a0\\u202f\\u2009'’])(?:(?:\\d{3}\\k<mark>)*|(?:\\d{2}\\k<mark>)+)\\d{3}`;
  return new RegExp(`^\\+?(?<whole>\\d*|${grouped})(?:[${decimal}](?<fraction>\\d+))?$`);
}
const NOTATIONS: Record<DecimalMark, RegExp> = { point: notation('.', ','), comma: notation(',', '.') };

function reading(text: string, mark: DecimalMark): string | undefined {
  const groups = NOTATIONS[mark].exec(text)?.groups;
  if (groups === undefined || text === '') return undefined;
  const whole = String(groups.whole).replace(/\D/g, '').replace(/^0+/, '') || '0';
  const fraction = groups.fraction?.replace(/0+$/, '');
  return fraction ? `${whole}.${fraction}` : whole;
}

const symbolsByCurrency = new Map<string, string[]>();

/** A cell that is formatted as money is saved with its symbol. Only the row's own currency's is dropped. */
function withoutSymbol(text: string, currency: string): string {
  const symbolOf = (currencyDisplay: 'symbol' | 'narrowSymbol'): string[] =>
    new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay })
      .formatToParts()
      .flatMap(({ type, value }) => (type === 'currency' ? [value] : []));
  const symbols = symbolsByCurrency.get(currency) ?? [currency, ...symbolOf('symbol'), ...symbolOf('narrowSymbol')];
  symbolsByCurrency.set(currency, symbols);
  const symbol = symbols.find((each) => text.startsWith(each) || text.endsWith(each));
  return symbol === undefined ? text : text.replace(symbol, '').trim();
}

/** Gives the API's form of an amount as people write it. It reads it both ways, and takes it only if they do not disagree. */
export function readAmount(cell: string, currency: string, mark?: DecimalMark): string {
  const text = withoutSymbol(cell, currency);
  if (/\de[+-]?\d/i.test(text))
    throw new BadCell(
      `the amount "${cell}" has an exponent, so a spreadsheet may have rounded it. Format the column as a number`,
    );
  const marks: DecimalMark[] = mark ? [mark] : ['point', 'comma'];
  const [first, second] = new Set(marks.flatMap((each) => reading(text, each) ?? []));
  if (first === undefined)
    throw new BadCell(
      `the amount "${cell}" is not a positive number of ${currency}${mark ? ` with a decimal ${mark}` : ''}`,
    );
  if (second !== undefined)
    throw new BadCell(
      `the amount "${cell}" is ${first} with --decimal point, and ${second} with --decimal comma. Add the one that you mean`,
    );
  if (Number(first.split('.')[1]?.length) > Number(CURRENCY_DIGITS.get(currency)))
    throw new BadCell(`the amount "${cell}" has more decimals than ${currency}, and nothing is rounded`);
  return formatAmount(parseAmount(first, currency), currency);
}
