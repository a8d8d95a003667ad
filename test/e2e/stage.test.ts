// The commands for a stage on AWS. The sandbox stands in for one: this process's AWS settings point at its emulator.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { AdminCreateUserCommand, CognitoIdentityProviderClient } from '@aws-sdk/client-cognito-identity-provider';
import { describe, expect, it, onTestFinished } from 'vitest';
import { savedToken, saveToken } from '../../cli/login/saved-token.ts';
import { LOGINS_FOLDER } from '../../cli/sandbox/paths.ts';
import { signIn } from '../../cli/session.ts';
import { smokeChecks } from '../../cli/smoke/checks.ts';
import { deployment, home, operator, unique } from '../support/customers.ts';
import { giro, giroJson, runGiro } from '../support/giro.ts';

const asStage = { ...deployment, awsEndpoint: undefined, cacheUrl: undefined };

// Lean mode has no Cognito.
describe.runIf(deployment.userPoolId)('giro login', () => {
  const login = (user, input) => runGiro(['login', user, '--stage', 'sandbox'], { input });

  it('has a new user choose a password, and keeps a private token that later commands use until it ends', async () => {
    const file = join(LOGINS_FOLDER, `${deployment.clientId}.json`);
    onTestFinished(() => rmSync(file, { force: true }));
    const Username = unique('user');
    const user = {
      UserPoolId: deployment.userPoolId,
      Username,
      TemporaryPassword: 'Temporary-pass-1',
      MessageAction: 'SUPPRESS',
    };
    await new CognitoIdentityProviderClient().send(new AdminCreateUserCommand(user));

    await expect(signIn(asStage, {})).rejects.toThrow(/npx giro login USER --stage sandbox/);
    expect(await login(Username, 'wrong\n')).toMatchObject({
      code: 1,
      err: expect.stringMatching(/^Cannot sign user\w+ in: [^\n]*$/),
    });
    expect((await login(Username, 'Temporary-pass-1\n')).err).toBe('Standard input has no line for: New password');
    expect((await login(Username, 'Temporary-pass-1\r\nChosen-password-2\r\n')).out).toBe(
      'Signed in to sandbox for 60 minutes.',
    );
    expect((await login(Username, 'Chosen-password-2')).code).toBe(0);

    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(await (await signIn(asStage, {})).call('listAccounts')).toEqual({ items: [] });
    saveToken(deployment, 'nearly over', 60);
    expect(savedToken(deployment)).toBeUndefined();
  });

  it('is not for the sandbox', async () => {
    expect((await giro('login', 'alice')).err).toMatch(/^The sandbox needs no login/);
  });
});

describe('giro smoke', () => {
  it('passes, and leaves the treasuries as they were', async () => {
    const before = await operator.balance(`${home}-treasury-eur`);
    const { ok, checks } = await giroJson('smoke');
    expect([ok, checks.length, await operator.balance(`${home}-treasury-eur`)]).toEqual([true, 7, before]);
  });

  it('names what is wrong, and goes on', async () => {
    const treasury = `${home}-treasury-eur`;
    await operator.setStatus(treasury, 'frozen');
    onTestFinished(() => operator.setStatus(treasury, 'open'));
    const { code, out } = await giro('smoke');
    expect([code, out]).toEqual([
      1,
      expect.stringMatching(/FAILED .* saw "rejected"\nFAILED .* saw "refunded"\nok .*\n5 of 7/),
    ]);
  });

  it("would not accept the sandbox's cache on AWS, as it has no TLS and no user group", async () => {
    const [tls, userGroup] = smokeChecks(asStage, await signIn(deployment, { operator: true })).slice(-2);
    await expect(tls.run()).rejects.toThrow('saw ["redis",null]');
    await expect(userGroup.run()).rejects.toThrow(/expected .*giro-sandbox-cache/);
  });
});
