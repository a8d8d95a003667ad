import { Duration } from 'aws-cdk-lib';
import type { IUserPool } from 'aws-cdk-lib/aws-cognito';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Construct } from 'constructs';
import type { ApiOutputs } from '../../shared/deployment.ts';
import type { TokenRules } from '../../shared/http/token-rules.ts';
import { OWNER_INDEX } from '../../shared/store/keys.ts';
import type { CacheAccess } from '../constructs/cache-access.ts';
import { Edge } from '../constructs/edge.ts';
import { exempt } from '../constructs/exempt.ts';
import { Gateway } from '../constructs/gateway.ts';
import { GiroFunction, type Surroundings } from '../constructs/giro-function.ts';
import { SiteBucket } from '../constructs/site-bucket.ts';
import { cognitoIssuer, type TokenIssuer } from '../constructs/token-issuer.ts';
import { buildSite } from '../site.ts';
import { GiroStack } from './giro-stack.ts';
import { type LedgerStack, tableNamesOf } from './ledger-stack.ts';

export interface ApiStackProps extends Surroundings {
  users: IUserPool | TokenIssuer;
  ledgers: LedgerStack[];
  cache?: CacheAccess;
  webAclArn?: string;
}

/** The front door: the distribution, the site, the app client, the HTTP API and the function behind it. */
export class ApiStack extends GiroStack {
  constructor(scope: Construct, props: ApiStackProps) {
    const { settings, users, webAclArn } = props;
    super(scope, 'api', { settings, description: "Giro's distribution, site and HTTP API" });
    const issuer = 'audience' in users ? users : cognitoIssuer(this, users);

    // Edges take minutes to learn a new secret. So the function takes the one before it too, and is updated first.
    const originSecret = this.originSecret(settings.originSecretGeneration);
    const api = this.apiFunction(props, issuer, [originSecret, this.originSecret(settings.originSecretGeneration - 1)]);
    const gateway = new Gateway(this, 'Gateway', { settings, handler: api.lambda, issuer });
    // The function answers its own errors with a 500, so Lambda does not count them.
    api.alarmOn('api-errors', gateway.api.metricServerError());

    const site = buildSite();
    const siteBucket = new SiteBucket(this, 'Site', settings);
    const { distribution } = new Edge(this, 'Edge', {
      settings,
      apiUrl: gateway.api.apiEndpoint,
      originSecret,
      site,
      siteBucket,
      webAclArn,
    });
    distribution.node.defaultChild?.node.addDependency(api.lambda.node.defaultChild as Construct);
    siteBucket.publish(site, distribution);

    this.addOutputs<ApiOutputs>({
      Url: `https://${settings.domain?.name ?? distribution.distributionDomainName}`,
      DistributionId: distribution.distributionId,
      DistributionDomainName: distribution.distributionDomainName,
      SiteBucket: siteBucket.bucketName,
      GatewayUrl: gateway.api.apiEndpoint,
      Audience: issuer.audience,
      HasUserPool: String(issuer !== users),
      HasCache: String(settings.cache),
      Banks: settings.banks.join(','),
    });
  }

  private apiFunction(
    { settings, alarms, cache, ledgers }: ApiStackProps,
    { accessToken, operator }: TokenRules,
    originSecrets: string[],
  ): GiroFunction {
    const api = new GiroFunction(this, 'Api', {
      settings,
      alarms,
      cache,
      kind: 'api',
      // The gateway and CloudFront give up at 30 seconds.
      timeout: Duration.seconds(28),
      environment: {
        TABLE_NAMES: tableNamesOf(this, ledgers),
        OVERDUE_AFTER_SECONDS: String(settings.overdueAfter.toSeconds()),
        CUSTOMER_REQUESTS_PER_MINUTE: String(settings.customerRequestsPerMinute),
        TOKEN_RULES: JSON.stringify({ accessToken, operator }),
        // From inside the VPC it could reach Secrets Manager only through a paid endpoint.
        ORIGIN_SECRETS: originSecrets.join(','),
      },
    });
    for (const { table } of ledgers) {
      table.allow(api.role, ['GetItem', 'Query', 'PutItem']);
      table.allow(api.role, ['Query'], OWNER_INDEX);
    }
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
