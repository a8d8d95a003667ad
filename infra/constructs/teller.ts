import type { Construct } from 'constructs';
import type { LedgerStack } from '../stacks/ledger-stack.ts';
import { GiroFunction, type Surroundings } from './giro-function.ts';

/** Takes one bank's steps from its queue. It has no right to another bank's table, nor to send a step. */
export class Teller extends GiroFunction {
  constructor(scope: Construct, id: string, { ledger, ...surroundings }: Surroundings & { ledger: LedgerStack }) {
    super(scope, id, {
      ...surroundings,
      kind: 'teller',
      bank: ledger.bank,
      timeout: ledger.steps.consumerTimeout,
      environment: { BANK: ledger.bank, TABLE_NAME: ledger.table.tableName },
    });
    // A transaction needs the rights of the writes in it, and none of its own.
    ledger.table.allow(this.role, ['Query', 'PutItem', 'UpdateItem']);
    ledger.steps.feed(this, surroundings.settings.tellerConcurrency);
  }
}
