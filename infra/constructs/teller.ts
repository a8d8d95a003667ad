import type { Construct } from 'constructs';
import { giroFunction } from '../project.ts';
import type { LedgerStack } from '../stacks/ledger-stack.ts';
import type { Settings } from '../targets.ts';
import { allowOnTable } from './table-rights.ts';

/** Takes one bank's steps from its queue. It has no right to another bank's table, nor to send a step. */
export function addTeller(scope: Construct, { bank, table, steps }: LedgerStack, settings: Settings): void {
  const teller = steps.addConsumer(scope, 'Teller', {
    ...giroFunction('teller', bank),
    maxConcurrency: settings.tellerConcurrency,
    environment: { BANK: bank, TABLE_NAME: table.tableName },
  });
  // A transaction needs the rights of the writes in it, and none of its own.
  allowOnTable(teller.role, table, ['Query', 'PutItem', 'UpdateItem']);
}
