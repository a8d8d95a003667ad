import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { afterAll } from 'vitest';
import { parseConfig } from '../../infra/config.ts';
import { addGiro } from '../../infra/giro.ts';
import { settingsFor } from '../../infra/targets.ts';

export const { context } = JSON.parse(readFileSync(new URL('../../cdk.json', import.meta.url), 'utf8'));

const scratch = mkdtempSync(join(tmpdir(), 'giro-synth-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Giro with the default settings and two banks, whatever a team has put in `cdk.json`, but with its feature flags. */
export function giroApp({ sandboxCacheUrl, ...config } = {}) {
  const app = new App({ context, outdir: mkdtempSync(join(scratch, 'out-')) });
  addGiro(app, settingsFor(parseConfig({ stage: 'dev', banks: ['north', 'south'], ...config }), sandboxCacheUrl));
  return app;
}

export function synthesize(options) {
  const { stacks } = giroApp(options).synth();
  const resources = stacks.flatMap(({ stackName, template }) =>
    Object.entries(template.Resources).map(([id, resource]) => ({ stack: stackName, id, ...resource })),
  );
  return {
    stacks,
    resources,
    /** Giro's own, without the helpers that CDK adds. */
    functions: resources.filter(({ Type, Properties }) => Type === 'AWS::Lambda::Function' && Properties.FunctionName),
    /** Never empty, so that a loop over it cannot pass by finding nothing. */
    ofType(type) {
      const found = resources.filter(({ Type }) => Type === `AWS::${type}`);
      if (found.length === 0) throw new Error(`the templates have no ${type}`);
      return found;
    },
  };
}
