import { ASSUMPTIONS } from './assumptions.ts';
import { type Bill, sumOfBills, totalOf } from './bill.ts';
import { idleMonth } from './idle.ts';
import type { Measured } from './measure.ts';
import { MILLION, PRICE_LIST } from './prices.ts';
import type { Stage } from './stage.ts';
import { keptForAMonth, ledgerPath, onStepFunctions, withSubscribersAndLogs } from './traffic.ts';

export interface Estimate {
  /** In the banks' tables and their indexes. */
  writeUnitsPerTransfer: number;
  /** The ledger's path, from CloudFront to settlement, with full batches. */
  usdPerMillionTransfers: number;
  usdPerMillionUnbatched: number;
  usdPerMillionWithSubscribersAndLogs: number;
  usdPerMillionOnStepFunctions: { standard: number; express: number };
  usdPerMillionKeptAMonth: { storage: number; audit: number };
  usdPerIdleMonth: number;
  transfersPerMonth: number;
  /** Idle, and that many transfers with subscribers and logs: with full batches, and unbatched. */
  usdPerMonth: { least: number; most: number };
  byService: Record<'ledgerPath' | 'unbatched' | 'withSubscribersAndLogs' | 'idleMonth', Bill>;
  /** Resource types that are left out for want of a price. */
  unpriced: string[];
  measured: Measured;
  priceList: string;
  assumptions: string[];
}

export function estimate(stage: Stage, measured: Measured, transfersPerMonth: number): Estimate {
  const { batched, unbatched } = measured;
  const idle = idleMonth(stage);
  const byService = {
    ledgerPath: ledgerPath(stage, batched),
    unbatched: ledgerPath(stage, unbatched),
    withSubscribersAndLogs: withSubscribersAndLogs(stage, batched),
    idleMonth: idle.bill,
  };
  const monthOf = (perMillion: Bill): number =>
    totalOf(idle.bill) + totalOf(sumOfBills([perMillion], transfersPerMonth / MILLION));
  return {
    writeUnitsPerTransfer: batched.api.writeUnits + batched.teller.writeUnits,
    usdPerMillionTransfers: totalOf(byService.ledgerPath),
    usdPerMillionUnbatched: totalOf(byService.unbatched),
    usdPerMillionWithSubscribersAndLogs: totalOf(byService.withSubscribersAndLogs),
    usdPerMillionOnStepFunctions: onStepFunctions(stage, unbatched),
    usdPerMillionKeptAMonth: keptForAMonth(stage, measured),
    usdPerIdleMonth: totalOf(idle.bill),
    transfersPerMonth,
    usdPerMonth: {
      least: monthOf(byService.withSubscribersAndLogs),
      most: monthOf(withSubscribersAndLogs(stage, unbatched)),
    },
    byService,
    unpriced: idle.unpriced,
    measured,
    priceList: PRICE_LIST,
    assumptions: ASSUMPTIONS,
  };
}
