import { Duration } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { METRICS } from '../../shared/metrics.ts';
import { UNFINISHED_INDEX } from '../../shared/store/keys.ts';
import { type LedgerStack, queueUrlsOf } from '../stacks/ledger-stack.ts';
import { GiroFunction, type Surroundings } from './giro-function.ts';

export interface WatchdogProps extends Surroundings {
  ledger: LedgerStack;
  /** The banks whose backlogs it looks at, its own included. */
  destinations: LedgerStack[];
}

/** Asks again for one bank's overdue steps, through the table. It has no right to send a message, nor to add an entry. */
export class Watchdog extends GiroFunction {
  constructor(scope: Construct, id: string, { ledger, destinations, ...surroundings }: WatchdogProps) {
    super(scope, id, {
      ...surroundings,
      kind: 'watchdog',
      bank: ledger.bank,
      timeout: Duration.minutes(1),
      environment: {
        BANK: ledger.bank,
        TABLE_NAME: ledger.table.tableName,
        QUEUE_URLS: queueUrlsOf(scope, destinations),
        OVERDUE_AFTER_SECONDS: String(surroundings.settings.overdueAfter.toSeconds()),
      },
    });
    ledger.table.allow(this.role, ['Query'], UNFINISHED_INDEX);
    ledger.table.allow(this.role, ['BatchGetItem', 'UpdateItem']);
    for (const { steps } of destinations) steps.allow(this.role, 'GetQueueAttributes');
    this.runEvery(Duration.minutes(1));
    this.alarmOn('oldest-unfinished-transfer', this.ownMetric(METRICS.oldestOverdueSeconds));
  }
}
