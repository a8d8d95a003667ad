import { counted } from '../../../../shared/contract/counted.ts';
import type { Difference } from '../../../../shared/features/payouts/provider/differences.ts';
import type { Reconciliation } from '../../../../shared/features/payouts/provider/reconciliation.ts';
import { commandFor, type GlobalOptions, type Lines, textTable } from '../../../cli/output.ts';

export function describeDifferences(differences: Difference[], options: GlobalOptions): Lines {
  if (differences.length === 0) return 'No difference is open.';
  return [
    textTable(differences, ['kind', 'id', 'detail']),
    differences.some(({ kind }) => kind === 'before_binding') &&
      `If nobody has booked one by hand: ${commandFor(options, 'reconcile book ID')}`,
    differences.some(({ kind }) => kind === 'holder_unknown') &&
      `If one was paid on: ${commandFor(options, 'reconcile book ID --holder ACCOUNT')}`,
    differences.some(({ kind }) => kind !== 'lost_callback') &&
      `To close one as it is: ${commandFor(options, 'reconcile accept ID --note TEXT')}`,
  ];
}

export function summaryOf(result: Reconciliation): string {
  const { since, payouts, payments, differenceCount, differences } = result;
  const compared = `Compared ${counted(payouts, 'payout')} and ${counted(payments, 'payment')} since ${since}.`;
  if (differenceCount === 0) return `${compared} No differences.`;
  const shown = differences.length < differenceCount ? ` Only the first ${differences.length} are shown.` : '';
  return `${compared} Differences: ${differenceCount}, of which ${result.lostCallbackCount ?? 0} have been put right.${shown}`;
}
