import { Duration } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { METRICS } from '../../shared/metrics.ts';
import { UNFINISHED_INDEX } from '../../shared/store/keys.ts';
import { giroFunction } from '../project.ts';
import { type LedgerStack, queueUrlsOf } from '../stacks/ledger-stack.ts';
import type { Surroundings } from '../targets.ts';
import { ServiceFunction } from './service-function.ts';
import { allowOnTable } from './table-rights.ts';

export interface WatchdogProps extends Surroundings {
  ledger: LedgerStack;
  /** The banks whose backlogs it looks at, its own included. */
  destinations: LedgerStack[];
}

/** Asks again for one bank's overdue steps, through the table. It has no right to send a message, nor to add an entry. */
export class Watchdog extends ServiceFunction {
  constructor(scope: Construct, id: string, { settings, service, ledger, destinations }: WatchdogProps) {
    super(scope, id, {
      ...giroFunction('watchdog', ledger.bank),
      service,
      timeout: Duration.minutes(1),
      environment: {
        BANK: ledger.bank,
        TABLE_NAME: ledger.table.tableName,
        QUEUE_URLS: queueUrlsOf(scope, destinations),
        OVERDUE_AFTER_SECONDS: String(settings.overdueAfter.toSeconds()),
      },
    });
    allowOnTable(this.role, ledger.table, ['Query'], UNFINISHED_INDEX);
    allowOnTable(this.role, ledger.table, ['BatchGetItem', 'UpdateItem']);
    for (const { steps } of destinations) steps.allow(this.role, 'GetQueueAttributes');
    this.runEvery(Duration.minutes(1));
    this.alarmOn('oldest-unfinished-transfer', this.ownMetric(METRICS.oldestOverdueSeconds));
  }
}
