// Every bill here is for a million transfers.
import type { FunctionKind } from '../../shared/deployment.ts';
import type { Part } from '../meter/metered-functions.ts';
import { NO_USAGE, sumOfUsage, type Usage } from '../meter/usage.ts';
import { ASSUMED } from './assumptions.ts';
import { type Bill, billOf, billOfLogs, sumOfBills, totalOf } from './bill.ts';
import type { Measured } from './measure.ts';
import { GIGABYTE, HOURS_A_MONTH, MILLION, PRICES } from './prices.ts';
import type { Stage } from './stage.ts';

type PerTransfer = Record<Part, Usage>;

function billOfFunction(stage: Stage, kind: FunctionKind, usage: Usage): Bill {
  const megabytes = stage.functionOf(kind)?.MemorySize;
  if (megabytes === undefined) return {};
  const cacheCalls = stage.has('AWS::ElastiCache::ServerlessCache') ? usage.cacheCalls : 0;
  return sumOfBills([billOf({ ...usage, cacheCalls }, { megabytes, hasStandardQueue: kind === 'reporter' })], MILLION);
}

function acceptance(stage: Stage, api: Usage): Bill {
  const { cloudFront, waf, httpApi } = PRICES;
  const gigabytesOut = ((api.responseBytes + ASSUMED.responseHeaderBytes) * MILLION) / GIGABYTE;
  const edge = {
    CloudFront: cloudFront.millionRequests + gigabytesOut * cloudFront.gigabyteOut,
    WAF: stage.has('AWS::WAFv2::WebACL') ? waf.millionRequests : 0,
    'API Gateway': httpApi.millionRequests,
  };
  return sumOfBills([edge, billOfFunction(stage, 'api', api)]);
}

/** From CloudFront to settlement. */
export function ledgerPath(stage: Stage, { api, relay, teller }: PerTransfer): Bill {
  return sumOfBills([
    acceptance(stage, api),
    billOfFunction(stage, 'relay', { ...relay, topicCalls: 0 }),
    billOfFunction(stage, 'teller', teller),
  ]);
}

export function withSubscribersAndLogs(stage: Stage, used: PerTransfer): Bill {
  const { logBytes, invocations } = sumOfUsage(Object.values(used));
  return sumOfBills([
    ledgerPath(stage, used),
    billOfFunction(stage, 'relay', { ...NO_USAGE, topicCalls: used.relay.topicCalls }),
    billOfFunction(stage, 'reporter', used.reporter),
    billOfFunction(stage, 'cache-writer', used.cacheWriter),
    billOfLogs(MILLION * (logBytes + invocations * ASSUMED.platformLogBytes + ASSUMED.accessLogBytes)),
  ]);
}

/** What they cost in every month from then on: storage, backups, and the audit, which reads them all in each pass. */
export function keptForAMonth(
  stage: Stage,
  { storedBytes, auditReadUnits }: Measured,
): { storage: number; audit: number } {
  const { gigabyteMonth, backupGigabyteMonth, millionReadUnits } = PRICES.dynamo;
  const passes = HOURS_A_MONTH / Number(stage.functionOf('auditor')?.Environment.Variables.AUDIT_EVERY_HOURS);
  return {
    storage: ((storedBytes * MILLION) / GIGABYTE) * (gigabyteMonth + backupGigabyteMonth),
    audit: auditReadUnits * millionReadUnits * passes,
  };
}

/** The ledger's path, if a workflow called the teller for each step. It may repeat one, so the writes stay the same. */
export function onStepFunctions(stage: Stage, { api, teller }: PerTransfer): { standard: number; express: number } {
  const { millionTransitions, millionExpressRuns, expressGigabyteHour } = PRICES.stepFunctions;
  const { durationMs, gigabytes } = ASSUMED.expressWorkflow;
  const work = totalOf(acceptance(stage, api)) + totalOf(billOfFunction(stage, 'teller', { ...teller, queueCalls: 0 }));
  return {
    standard: work + ASSUMED.workflowTransitions * millionTransitions,
    express: work + millionExpressRuns + MILLION * gigabytes * (durationMs / 3_600_000) * expressGigabyteHour,
  };
}
