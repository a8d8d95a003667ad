import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../infra/bundling.ts';
import { runGiro } from './giro.ts';

/** A sandbox for this run alone, on free ports, so that it does not meet the developer's. */
export default async function setup(project) {
  const env = { GIRO_SANDBOX: `test-${process.pid}` };
  const folder = join(PROJECT_ROOT, '.giro/sandboxes', env.GIRO_SANDBOX);
  const { code, err } = await runGiro(['up', '--detach', '--port', '0'], { env });
  if (code !== 0) throw new Error(`the test sandbox did not start: ${err}`);
  project.provide('sandbox', env.GIRO_SANDBOX);

  // A run that is interrupted skips its teardown.
  const { pid } = JSON.parse(readFileSync(join(folder, 'state.json'), 'utf8'));
  const stopNow = () => process.kill(pid);
  process.once('exit', stopNow);
  return async () => {
    process.off('exit', stopNow);
    await runGiro(['down'], { env });
    rmSync(folder, { recursive: true, force: true });
  };
}
