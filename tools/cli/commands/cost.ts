import type { Command } from 'commander';
import { Failure } from '../../../shared/kit/runtime/failure.ts';
import { totalOf, usd } from '../../cost/bill.ts';
import { estimate } from '../../cost/estimate.ts';
import { COST_FEATURES } from '../../cost/features.ts';
import type { Estimate } from '../../cost/figures.ts';
import { measureTransfers } from '../../cost/measure.ts';
import { PRICE_LIST } from '../../cost/prices.ts';
import { synthesize } from '../../cost/synthesize.ts';
import { wholeNumber } from '../arguments.ts';
import { type GlobalOptions, narrator, print, textTable } from '../output.ts';

export function register(giro: Command): void {
  giro
    .command('cost')
    .description(
      "price a month on AWS, from metered transfers and the stage's templates; it needs no sandbox or account",
    )
    .option('--transfers <count>', 'how many the month has', wholeNumber(0, 1e12), 1_000_000)
    .action(cost);
}

/** `--stage` only chooses settings here. Nothing reaches AWS. */
async function cost(options: GlobalOptions & { transfers: number }): Promise<void> {
  if (options.region) throw new Failure(`Leave out --region. This prices the whole stage, at ${PRICE_LIST}.`);
  narrator(options)('Synthesizing the templates, and metering transfers in memory.');
  const traffic = { templates: await synthesize(options.stage), transfersPerMonth: options.transfers };
  const result = await estimate(traffic.templates, await measureTransfers(traffic), options.transfers);
  print(options, result, describe(result));
}

function describe(result: Estimate): string {
  const { evenMonth, usdPerMonth, usdPerMillionOnStepFunctions: workflow } = result;
  const rows = Object.entries(evenMonth)
    .filter(([, bill]) => totalOf(bill) > 0)
    .map(([line, bill]) => ({
      line,
      usd: totalOf(bill).toFixed(2),
      services: Object.entries(bill)
        .filter(([, amount]) => amount >= 0.005)
        .sort(([, first], [, second]) => second - first)
        .map(([service, amount]) => `${service} ${amount.toFixed(2)}`)
        .join(', '),
    }));
  return [
    `\nA month with ${result.transfersPerMonth.toLocaleString('en-US')} transfers, arriving at random, costs ${usd(usdPerMonth.even)} in all.\n`,
    textTable(rows, ['line', 'usd', 'services']),
    `\nIn full batches, and without storage, the month would cost ${usd(usdPerMonth.least)}.`,
    `In later months, each million that is kept adds ${usd(result.usdPerMillionKeptMonth)}.`,
    `At this rate, the ledger's path costs ${usd(result.usdPerMillionEven)} a million. It would cost ${usd(workflow.express)} on Express workflows, ${usd(result.usdPerMillionOnDurableFunctions)} on durable functions, and ${usd(workflow.standard)} on Standard workflows.`,
    ...COST_FEATURES.flatMap((feature) => feature.describe?.(result) ?? []),
    `A transfer takes ${result.writeUnitsPerTransfer} write units in the ledger.`,
    ...(result.unpriced.length > 0 ? [`Left out, for want of a price: ${result.unpriced.join(', ')}.`] : []),
    `\nThis is a calculation from ${result.priceList}, and not a bill.`,
    ...result.assumptions.map((assumption) => `- ${assumption}`),
  ].join('\n');
}
