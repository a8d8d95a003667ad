import { Duration, Stack } from 'aws-cdk-lib';
import { type IUserPool, UserPoolClient } from 'aws-cdk-lib/aws-cognito';
import type { Construct } from 'constructs';
import { COGNITO_RULES, type TokenRules } from '../../shared/http/token-rules.ts';

/** Who signs the tokens that the API takes. */
export interface TokenIssuer extends TokenRules {
  url: string;
  audience: string;
}

/** Adds the API's app client to a user pool. */
export function cognitoIssuer(scope: Construct, userPool: IUserPool): TokenIssuer {
  const client = new UserPoolClient(scope, 'Client', {
    userPool,
    authFlows: { userSrp: true, adminUserPassword: true },
    disableOAuth: true,
    preventUserExistenceErrors: true,
    // The gateway does not notice a revoked token, so this is how long one stays good.
    accessTokenValidity: Duration.hours(1),
  });
  const url = `https://cognito-idp.${Stack.of(scope).region}.amazonaws.com/${userPool.userPoolId}`;
  return { ...COGNITO_RULES, url, audience: client.userPoolClientId };
}
