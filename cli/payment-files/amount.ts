import { CURRENCY_DIGITS } from '../../shared/ledger/currencies.ts';
import { formatAmount, parseAmount } from '../../shared/ledger/money.ts';
import { BadCell } from '../csv/bad-cell.ts';
import { type DecimalMark, readNumber } from '../csv/number.ts';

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

/** Gives the API's form of an amount as people write it. */
export function readAmount(cell: string, currency: string, mark?: DecimalMark): string {
  const text = withoutSymbol(cell, currency);
  if (/\de[+-]?\d/i.test(text))
    throw new BadCell(
      `the amount "${cell}" has an exponent, so a spreadsheet may have rounded it. Format the column as a number`,
    );
  const plain = readNumber(text, mark);
  if (plain === undefined)
    throw new BadCell(
      `the amount "${cell}" is not a positive number of ${currency}${mark ? ` with a decimal ${mark}` : ''}`,
    );
  if (Number(plain.split('.')[1]?.length) > Number(CURRENCY_DIGITS.get(currency)))
    throw new BadCell(`the amount "${cell}" has more decimals than ${currency}, and nothing is rounded`);
  return formatAmount(parseAmount(plain, currency), currency);
}
