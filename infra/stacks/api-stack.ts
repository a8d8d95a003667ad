import { Duration } from 'aws-cdk-lib';
import type { IUserPool } from 'aws-cdk-lib/aws-cognito';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Construct } from 'constructs';
import { type ApiOutputs, STAND_IN_GATEWAY_PATH } from '../../shared/deployment.ts';
import { OWNER_INDEX } from '../../shared/store/keys.ts';
import type { CacheAccess } from '../constructs/cache-access.ts';
import { Edge } from '../constructs/edge.ts';
import { exempt } from '../constructs/exempt.ts';
import { Gateway } from '../constructs/gateway.ts';
import { ServiceFunction } from '../constructs/service-function.ts';
import { SiteBucket } from '../constructs/site-bucket.ts';
import { allowOnTable } from '../constructs/table-rights.ts';
import { cognitoIssuer, type TokenIssuer } from '../constructs/token-issuer.ts';
import { giroFunction } from '../project.ts';
import { buildSite } from '../site.ts';
import type { Surroundings } from '../targets.ts';
import type { EventsStack } from './events-stack.ts';
import { GiroStack } from './giro-stack.ts';
import { type LedgerStack, tableNamesOf } from './ledger-stack.ts';

export interface ApiStackProps extends Surroundings {
  users: IUserPool | TokenIssuer;
  ledgers: LedgerStack[];
  events: EventsStack;
  cache?: CacheAccess;
  webAclArn?: string;
}

type Addresses = Pick<ApiOutputs, 'Url' | 'GatewayUrl' | 'DistributionId' | 'DistributionDomainName'>;

/** The front door: the distribution, the site, the app client, the HTTP API and the function behind it. */
export class ApiStack extends GiroStack {
  readonly issuer: TokenIssuer;
  private readonly props: ApiStackProps;

  constructor(scope: Construct, props: ApiStackProps) {
    const { settings, users } = props;
    super(scope, 'api', { settings, description: "Giro's distribution, site and HTTP API" });
    this.props = props;
    this.issuer = 'audience' in users ? users : cognitoIssuer(this, users);

    // Edges take minutes to learn a new secret. So the function takes the one before it too, and is updated first.
    const originSecret = this.originSecret(settings.originSecretGeneration);
    const api = this.apiFunction([originSecret, this.originSecret(settings.originSecretGeneration - 1)]);
    const siteBucket = new SiteBucket(this, 'Site', settings);
    const { standInUrl } = settings;

    this.addOutputs<ApiOutputs>({
      ...(standInUrl
        ? { Url: standInUrl, GatewayUrl: standInUrl + STAND_IN_GATEWAY_PATH }
        : this.frontDoor(api, originSecret, siteBucket)),
      SiteBucket: siteBucket.bucketName,
      Audience: this.issuer.audience,
      HasUserPool: String(this.issuer !== users),
      HasCache: String(settings.cache),
      Banks: settings.banks.join(','),
    });
  }

  private frontDoor(api: ServiceFunction, originSecret: string, siteBucket: SiteBucket): Addresses {
    const { settings, service, webAclArn } = this.props;
    const gateway = new Gateway(this, 'Gateway', { settings, service, handler: api.lambda, issuer: this.issuer });
    // The function answers its own errors with a 500, so Lambda does not count them.
    api.alarmOn('api-errors', gateway.api.metricServerError());

    const site = buildSite();
    const apiUrl = gateway.api.apiEndpoint;
    const { distribution } = new Edge(this, 'Edge', { settings, apiUrl, originSecret, site, siteBucket, webAclArn });
    distribution.node.defaultChild?.node.addDependency(api.lambda.node.defaultChild as Construct);
    siteBucket.publish(site, distribution);
    return {
      Url: `https://${settings.domain?.name ?? distribution.distributionDomainName}`,
      DistributionId: distribution.distributionId,
      DistributionDomainName: distribution.distributionDomainName,
      GatewayUrl: apiUrl,
    };
  }

  private apiFunction(originSecrets: string[]): ServiceFunction {
    const { settings, service, cache, ledgers, events } = this.props;
    const { accessToken, operator } = this.issuer;
    const api = new ServiceFunction(this, 'Api', {
      ...giroFunction('api'),
      service,
      cache,
      // The gateway and CloudFront give up at 30 seconds.
      timeout: Duration.seconds(28),
      environment: {
        TABLE_NAMES: tableNamesOf(this, ledgers),
        REPORT_TABLE_NAME: events.reportTable.tableName,
        OVERDUE_AFTER_SECONDS: String(settings.overdueAfter.toSeconds()),
        CUSTOMER_REQUESTS_PER_MINUTE: String(settings.customerRequestsPerMinute),
        TOKEN_RULES: JSON.stringify({ accessToken, operator }),
        // From inside the VPC it could reach Secrets Manager only through a paid endpoint.
        ORIGIN_SECRETS: originSecrets.join(','),
      },
    });
    for (const { table } of ledgers) {
      allowOnTable(api.role, table, ['GetItem', 'Query', 'PutItem']);
      allowOnTable(api.role, table, ['Query'], OWNER_INDEX);
    }
    allowOnTable(api.role, events.reportTable, ['Query']);
    return api;
  }

  /** The template holds only a reference, which CloudFormation resolves as it deploys. */
  private originSecret(generation: number): string {
    const secret = new Secret(this, `OriginSecret${generation}`, {
      description: 'What CloudFront sends to the API to show that a request came through it',
      // The function gets two of these with a comma between them.
      generateSecretString: { excludePunctuation: true, excludeCharacters: ',', passwordLength: 48 },
    });
    exempt(
      secret,
      'SMG4',
      'It is rotated by a deploy, which updates the function and the distribution in the right order.',
    );
    return secret.secretValue.unsafeUnwrap();
  }
}
