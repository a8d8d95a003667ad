import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../infra/bundling.ts';
import { runGiro } from './giro.ts';

/** Gives the way to stop it. Its ports are free ones, so that it does not meet the developer's sandbox. */
async function startSandbox(name) {
  const env = { GIRO_SANDBOX: name };
  const folder = join(PROJECT_ROOT, '.giro/sandboxes', name);
  const { code, err } = await runGiro(['up', '--detach', '--port', '0'], { env });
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

/** One sandbox for each worker, because some tests break theirs on purpose. */
export default async function setup(project) {
  const names = Array.from({ length: project.config.maxWorkers }, (_, worker) => `test-${process.pid}-${worker}`);
  const stops = await Promise.all(names.map(startSandbox));
  project.provide('sandboxes', names);
  return () => Promise.all(stops.map((stop) => stop()));
}
