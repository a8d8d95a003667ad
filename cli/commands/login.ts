import { createInterface } from 'node:readline';
import password from '@inquirer/password';
import { Failure } from '../../shared/runtime/failure.ts';
import { connect } from '../deployment.ts';
import { type AskSecret, signInWithPassword } from '../login/cognito.ts';
import { saveToken } from '../login/saved-token.ts';
import { type GlobalOptions, print } from '../output.ts';

export async function login(user: string, options: GlobalOptions): Promise<void> {
  if (options.stage === undefined) throw new Failure('The sandbox needs no login. Name a stage with --stage.');
  const deployment = await connect(options);
  if (deployment.userPoolId === undefined) {
    throw new Failure(`The stage ${options.stage} has your own issuer. Put one of its access tokens in GIRO_TOKEN.`);
  }
  const ask = process.stdin.isTTY ? askAtTerminal : askOnStandardInput();
  const { AccessToken = '', ExpiresIn = 0 } = await signInWithPassword(deployment, user, ask).finally(() =>
    process.stdin.destroy(),
  );
  saveToken(deployment, AccessToken, ExpiresIn);
  print(
    options,
    { user, expiresInSeconds: ExpiresIn },
    `Signed in to ${options.stage} for ${Math.round(ExpiresIn / 60)} minutes.`,
  );
}

const askAtTerminal: AskSecret = (question) =>
  password({ message: `${question}:` }, { output: process.stderr }).catch(() =>
    Promise.reject(new Failure('Not signed in.')),
  );

/** For scripts: one answer on each line. */
function askOnStandardInput(): AskSecret {
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  return async (question) => {
    const { done, value } = await lines.next();
    if (done) throw new Failure(`Standard input has no line for: ${question}`);
    return value;
  };
}
