import { AccountRecovery, Mfa, UserPool } from 'aws-cdk-lib/aws-cognito';
import type { Construct } from 'constructs';
import type { IdentityOutputs } from '../../shared/deployment.ts';
import { OPERATOR_GROUP } from '../../shared/http/token-rules.ts';
import { exempt } from '../constructs/exempt.ts';
import type { Surroundings } from '../targets.ts';
import { GiroStack } from './giro-stack.ts';

/** The users. Accounts are owned by their ids, so a lost pool would orphan every account. */
export class IdentityStack extends GiroStack {
  readonly userPool: UserPool;

  constructor(scope: Construct, { settings, service }: Surroundings) {
    super(scope, 'identity', { settings, description: "Giro's users", holdsData: true });
    this.userPool = new UserPool(this, 'Users', {
      selfSignUpEnabled: false,
      signInCaseSensitive: false,
      passwordPolicy: {
        minLength: 12,
        requireLowercase: true,
        requireUppercase: true,
        requireDigits: true,
        requireSymbols: true,
      },
      mfa: Mfa.OPTIONAL,
      mfaSecondFactor: { otp: true, sms: false },
      accountRecovery: AccountRecovery.EMAIL_ONLY,
      deletionProtection: settings.retainData,
      removalPolicy: service.removalPolicy,
    });
    this.userPool.addGroup('Operators', {
      groupName: OPERATOR_GROUP,
      description: 'May read and freeze any account, and pay from treasuries',
    });
    exempt(this.userPool, 'COG2', 'A second factor is offered but not forced, because programs sign in as users too.');
    exempt(this.userPool, 'COG8', 'The Plus plan is billed for each user. Users are created by an administrator only.');

    this.addOutputs<IdentityOutputs>({ UserPoolId: this.userPool.userPoolId });
  }
}
