import type { App } from 'aws-cdk-lib';
import { ApiStack } from './stacks/api-stack.ts';
import { IdentityStack } from './stacks/identity-stack.ts';
import { LedgerStack } from './stacks/ledger-stack.ts';
import { SagaStack } from './stacks/saga-stack.ts';
import type { Settings } from './targets.ts';

/** Adds one stage of Giro to an app. */
export function addGiro(app: App, settings: Settings): void {
  const { userPool } = new IdentityStack(app, settings);
  const ledgers = settings.banks.map((bank) => new LedgerStack(app, bank, settings));
  const saga = new SagaStack(app, ledgers, settings);
  const api = new ApiStack(app, { settings, userPool, ledgers });
  api.addStackDependency(saga, 'every relay must know a new bank before the API accepts a transfer to it');
}
