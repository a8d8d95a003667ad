import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseConfig } from '../../infra/config.ts';
import { settingsFor } from '../../infra/targets.ts';
import { context, synthesize } from '../support/synth.ts';

const least = { stage: 'dev', banks: ['north'] };
const doc = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');

describe('the configuration', () => {
  it('in cdk.json is valid, and every setting is documented', () => {
    for (const setting of Object.keys(parseConfig(context.giro))) expect(doc('aws.md')).toContain(`| \`${setting}\``);
  });

  it.each([
    [{ banks: [] }, /banks/],
    [{ banks: ['north', 'north'] }, /banks: names a bank twice/],
    [{ banks: ['north-east'] }, /banks.0: must be 1 to 16/],
    [{ stage: 'Prod' }, /stage: must be/],
    [{ retaindata: false }, /retaindata/],
    [{ retainData: 'false' }, /retainData/],
    [{ logRetentionDays: 31 }, /logRetentionDays/],
    [{ tellerConcurrency: 1 }, /tellerConcurrency/],
  ])('refuses %j and names the cause', (change, cause) => {
    expect(() => parseConfig({ ...least, ...change })).toThrow(cause);
  });

  it("fits CloudFormation's and Lambda's limits at its largest", () => {
    const banks = Array.from({ length: 10 }, (_, number) => `bank${number}`.padEnd(16, 'x'));
    const { stacks, ofType } = synthesize({ stage: 's'.repeat(16), banks });
    expect(Math.max(...stacks.map(({ template }) => Object.keys(template.Resources).length))).toBeLessThanOrEqual(500);
    expect(
      Math.max(...ofType('Lambda::Function').map(({ Properties }) => Properties.FunctionName.length)),
    ).toBeLessThanOrEqual(64);
  });
});

describe('the sandbox', () => {
  it('differs from AWS only in what its page lists', () => {
    const [aws, sandbox] = [undefined, 'sandbox'].map((target) => settingsFor(target, parseConfig(least)));
    const differing = Object.keys(sandbox).filter(
      (name) => JSON.stringify(sandbox[name]) !== JSON.stringify(aws[name]),
    );
    const listed = [
      ...doc('sandbox.md')
        .split('## What differs')[1]
        .matchAll(/^\| `(\w+)`/gm),
    ].map(([, name]) => name);
    expect(listed.sort()).toEqual(differing.sort());
  });

  it('runs the very same bundles', () => {
    const code = (options) =>
      synthesize(options)
        .ofType('Lambda::Function')
        .map(({ Properties }) => Properties.Code.S3Key);
    expect(code({ target: 'sandbox' })).toEqual(code());
  });

  it('cannot be asked for by a misspelt name', () => {
    expect(() => settingsFor('sandbx', parseConfig(least))).toThrow(/must be "sandbox"/);
  });
});
