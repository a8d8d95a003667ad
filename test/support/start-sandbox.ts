import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../infra/project.ts';
import { runGiro } from './giro.ts';

/** Gives the way to stop it. Its ports are free ones, so that it does not meet the developer's sandbox. */
export async function startSandbox(name, { flags = [], variables } = {}) {
  const env = { ...variables, GIRO_SANDBOX: name };
  const folder = join(PROJECT_ROOT, '.giro/sandboxes', name);
  const { code, err } = await runGiro(['up', '--detach', '--port', '0', ...flags], { env });
  if (code !== 0) throw new Error(`the test sandbox did not start: ${err}`);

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
