import { Duration } from 'aws-cdk-lib';
import { type IUserPool, UserPoolClient } from 'aws-cdk-lib/aws-cognito';
import type { Construct } from 'constructs';
import type { ApiOutputs } from '../../shared/deployment.ts';
import { OWNER_INDEX } from '../../shared/store/keys.ts';
import { Gateway } from '../constructs/gateway.ts';
import { GiroFunction, type Surroundings } from '../constructs/giro-function.ts';
import { GiroStack } from './giro-stack.ts';
import { type LedgerStack, tableNamesOf } from './ledger-stack.ts';

export interface ApiStackProps extends Surroundings {
  userPool: IUserPool;
  ledgers: LedgerStack[];
}

/** The front door: the app client, the HTTP API and the function behind it. */
export class ApiStack extends GiroStack {
  constructor(scope: Construct, { settings, alarms, userPool, ledgers }: ApiStackProps) {
    super(scope, 'api', { settings, description: "Giro's HTTP API" });
    const client = new UserPoolClient(this, 'Client', {
      userPool,
      authFlows: { userSrp: true, adminUserPassword: true },
      disableOAuth: true,
      preventUserExistenceErrors: true,
      // The gateway does not notice a revoked token, so this is how long one stays good.
      accessTokenValidity: Duration.hours(1),
    });

    const api = new GiroFunction(this, 'Api', {
      settings,
      alarms,
      kind: 'api',
      // The gateway gives up at 30 seconds.
      timeout: Duration.seconds(28),
      environment: {
        TABLE_NAMES: tableNamesOf(this, ledgers),
        OVERDUE_AFTER_SECONDS: String(settings.overdueAfter.toSeconds()),
      },
    });
    for (const { table } of ledgers) {
      table.allow(api.role, ['GetItem', 'Query', 'PutItem']);
      table.allow(api.role, ['Query'], OWNER_INDEX);
    }

    const gateway = new Gateway(this, 'Gateway', { settings, handler: api.lambda, userPool, client });
    // The function answers its own errors with a 500, so Lambda does not count them.
    api.alarmOn('api-errors', gateway.api.metricServerError());
    this.addOutputs<ApiOutputs>({
      Url: gateway.api.apiEndpoint,
      Banks: settings.banks.join(','),
      ApiId: gateway.api.apiId,
      ClientId: client.userPoolClientId,
    });
  }
}
