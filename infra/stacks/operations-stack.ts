import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, Table } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import type { OperationsOutputs } from '../../shared/deployment.ts';
import { METRICS } from '../../shared/metrics.ts';
import { AlarmDashboard } from '../constructs/alarm-dashboard.ts';
import { exempt } from '../constructs/exempt.ts';
import { GiroFunction } from '../constructs/giro-function.ts';
import type { Settings } from '../targets.ts';
import type { AlarmsStack } from './alarms-stack.ts';
import { GiroStack } from './giro-stack.ts';
import { type LedgerStack, tableNamesOf } from './ledger-stack.ts';

export interface OperationsStackProps {
  settings: Settings;
  alarms: AlarmsStack;
  ledgers: LedgerStack[];
}

/** What looks at everything else: the scheduled audit and the dashboard. */
export class OperationsStack extends GiroStack {
  constructor(scope: Construct, { settings, alarms, ledgers }: OperationsStackProps) {
    super(scope, 'operations', { settings, description: "Giro's scheduled audit and dashboard" });
    const auditLog = new Table(this, 'AuditLog', {
      partitionKey: { name: 'pk', type: AttributeType.STRING },
      sortKey: { name: 'sk', type: AttributeType.NUMBER },
      billingMode: BillingMode.PAY_PER_REQUEST,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    exempt(auditLog, 'DDB3', "It holds only the audit's place and last result, which the next pass makes again.");

    const auditor = new GiroFunction(this, 'Auditor', {
      settings,
      alarms,
      kind: 'auditor',
      // Shorter than its schedule, so that runs do not overlap.
      timeout: Duration.minutes(4),
      environment: {
        TABLE_NAMES: tableNamesOf(this, ledgers),
        AUDIT_LOG_TABLE_NAME: auditLog.tableName,
        AUDIT_EVERY_HOURS: String(settings.auditEveryHours),
      },
    });
    for (const { table } of ledgers) table.allow(auditor.role, ['Scan', 'BatchGetItem']);
    auditor.role.addToPrincipalPolicy(
      new PolicyStatement({ actions: ['dynamodb:GetItem', 'dynamodb:PutItem'], resources: [auditLog.tableArn] }),
    );
    auditor.runEvery(Duration.minutes(5));
    auditor.alarmOn('audit-findings', auditor.ownMetric(METRICS.auditFindings));

    // Dashboards' names are shared by all Regions.
    new AlarmDashboard(this, 'Dashboard', {
      dashboardName: `giro-${settings.stage}-${this.region}`,
      watches: alarms.watches,
    });
    this.addOutputs<OperationsOutputs>({ AuditLogTableName: auditLog.tableName });
  }
}
