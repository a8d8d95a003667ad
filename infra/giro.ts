import type { App } from 'aws-cdk-lib';
import type { CacheAccess } from './constructs/cache-access.ts';
import { AlarmsStack } from './stacks/alarms-stack.ts';
import { ApiStack } from './stacks/api-stack.ts';
import { CacheStack } from './stacks/cache-stack.ts';
import { FirewallStack } from './stacks/firewall-stack.ts';
import { IdentityStack } from './stacks/identity-stack.ts';
import { KeepStack } from './stacks/keep-stack.ts';
import { LedgerStack } from './stacks/ledger-stack.ts';
import { OperationsStack } from './stacks/operations-stack.ts';
import { SagaStack } from './stacks/saga-stack.ts';
import type { Settings } from './targets.ts';

/** Adds one stage of Giro to an app. */
export function addGiro(app: App, settings: Settings): void {
  const alarms = new AlarmsStack(app, settings);
  const users = settings.own.issuer ?? new IdentityStack(app, settings).userPool;
  const ledgers = settings.banks.map((bank) => new LedgerStack(app, { settings, alarms, bank }));
  const cache = cacheFor(app, settings);
  const saga = new SagaStack(app, { settings, alarms, ledgers, cache });
  for (const bank of settings.banks) new KeepStack(app, { settings, bank, saga });
  const firewall = settings.firewall ? new FirewallStack(app, settings) : undefined;
  const api = new ApiStack(app, { settings, alarms, users, ledgers, cache, webAclArn: firewall?.webAclArn });
  if (firewall) api.addStackDependency(firewall, 'the distribution reads its output');
  api.addStackDependency(saga, 'every relay must know a new bank before the API accepts a transfer to it');
  new OperationsStack(app, { settings, alarms, ledgers });
}

function cacheFor(app: App, settings: Settings): CacheAccess | undefined {
  if (!settings.cache) return undefined;
  return settings.cacheUrl ? { environment: { CACHE_URL: settings.cacheUrl } } : new CacheStack(app, settings).access;
}
