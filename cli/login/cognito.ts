import {
  AdminInitiateAuthCommand,
  AdminRespondToAuthChallengeCommand,
  type AuthenticationResultType,
  CognitoIdentityProviderClient,
} from '@aws-sdk/client-cognito-identity-provider';
import { Failure } from '../../shared/runtime/failure.ts';
import type { Deployment } from '../deployment.ts';

export type AskSecret = (question: string) => Promise<string>;
export type Pool = Pick<Deployment, 'userPoolId' | 'clientId'>;

const CHALLENGES: Record<string, { question: string; answerAs: string }> = {
  NEW_PASSWORD_REQUIRED: { question: 'New password', answerAs: 'NEW_PASSWORD' },
  SOFTWARE_TOKEN_MFA: { question: 'Code from your authenticator', answerAs: 'SOFTWARE_TOKEN_MFA_CODE' },
};

/** Asks for the password, and for whatever else Cognito wants. The call is signed with the shell's AWS credentials. */
export async function signInWithPassword(
  { userPoolId, clientId }: Pool,
  USERNAME: string,
  ask: AskSecret,
): Promise<AuthenticationResultType> {
  const cognito = new CognitoIdentityProviderClient();
  const pool = { UserPoolId: userPoolId, ClientId: clientId };
  const AuthParameters = { USERNAME, PASSWORD: await ask('Password') };
  const refused = (error: Error): never => {
    throw new Failure(`Cannot sign ${USERNAME} in: ${error.message}`);
  };

  let answer = await cognito
    .send(new AdminInitiateAuthCommand({ ...pool, AuthFlow: 'ADMIN_USER_PASSWORD_AUTH', AuthParameters }))
    .catch(refused);
  while (answer.AuthenticationResult === undefined) {
    const { ChallengeName, Session } = answer;
    const challenge = CHALLENGES[String(ChallengeName)];
    if (challenge === undefined)
      throw new Failure(`Cognito asks for ${ChallengeName}, which this command cannot answer.`);
    const ChallengeResponses = { USERNAME, [challenge.answerAs]: await ask(challenge.question) };
    answer = await cognito
      .send(new AdminRespondToAuthChallengeCommand({ ...pool, ChallengeName, Session, ChallengeResponses }))
      .catch(refused);
  }
  return answer.AuthenticationResult;
}
