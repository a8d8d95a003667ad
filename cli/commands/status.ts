import { type AuditLog, readAuditLog } from '../../shared/audit/audit-log.ts';
import { cacheName } from '../../shared/deployment.ts';
import { healthOf, queueHealthOf } from '../../shared/operations/health.ts';
import { createDynamo } from '../../shared/runtime/dynamo.ts';
import { type CacheStatus, describeCache, serverlessCacheStatus } from '../cache-status.ts';
import { connect, type Deployment, functionsOf } from '../deployment.ts';
import { isPaused } from '../lambda.ts';
import { type GlobalOptions, print, table } from '../output.ts';
import { servingPid } from '../sandbox/valkey.ts';

export async function status(options: GlobalOptions): Promise<void> {
  const deployment = await connect(options);
  const { stage, url, awsEndpoint = null, cacheUrl = null } = deployment;
  const [banks, subscribers, functions, audit, cache] = await Promise.all([
    Promise.all(deployment.banks.map(async (bank) => ({ ...bank, ...(await healthOf(bank)) }))),
    Promise.all(deployment.subscribers.map(async (each) => ({ ...each, ...(await queueHealthOf(each)) }))),
    Promise.all(functionsOf(deployment).map(async (deployed) => ({ ...deployed, isPaused: await isPaused(deployed) }))),
    readAuditLog({ dynamo: createDynamo(), name: deployment.auditLogTableName }),
    cacheStatusOf(deployment),
  ]);

  const rows = banks.map((bank) => {
    const sums = Object.entries(bank.inFlight).map(([currency, amount]) => `${amount} ${currency}`);
    return { ...bank, bank: bank.name, moneyInFlight: sums.join(', ') || 'none' };
  });
  const lines = [
    `Stage      ${stage}`,
    `API        ${url}/v1`,
    ...(awsEndpoint ? [`Emulator   ${awsEndpoint}`] : []),
    `Cache      ${cacheUrl ? `${cacheUrl}: ` : ''}${describeCache(cache)}`,
    ...(deployment.inboxUrl ? [`Webhooks   ${deployment.inboxUrl}`] : []),
    `Functions  ${functions.map(({ name, isPaused }) => (isPaused ? `${name} (paused)` : name)).join(', ')}`,
    `Audit      ${describeAudit(audit)}`,
    '',
    table(rows, ['bank', 'backlog', 'deadLetters', 'unfinished', 'moneyInFlight']),
    '',
    table(
      subscribers.map((each) => ({ ...each, subscriber: each.name })),
      ['subscriber', 'backlog', 'deadLetters'],
    ),
  ];
  print(
    options,
    { ...deployment, awsEndpoint, cacheUrl, cache, banks, subscribers, functions, lastAudit: audit.lastEnded ?? null },
    lines.join('\n'),
  );
}

async function cacheStatusOf({ stage, hasCache, cacheUrl }: Deployment): Promise<CacheStatus> {
  if (!hasCache) return { state: 'off' };
  if (cacheUrl === undefined) return serverlessCacheStatus(cacheName(stage));
  return { state: (await servingPid(cacheUrl)) === undefined ? 'unavailable' : 'available' };
}

function describeAudit({ underWay, lastEnded }: AuditLog): string {
  const passes = [
    lastEnded && `${lastEnded.findingCount} findings in ${lastEnded.records} records, from ${lastEnded.startedAt}`,
    underWay && `a pass is under way, with ${underWay.findingCount} findings in ${underWay.records} records`,
  ];
  return passes.filter(Boolean).join('; ') || 'no scheduled pass yet';
}
