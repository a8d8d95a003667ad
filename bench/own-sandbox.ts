import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../cli/deployment.ts';
import { Lab } from '../cli/lab/lab.ts';
import { sandboxPath } from '../cli/sandbox/paths.ts';
import { withUndo } from '../cli/undo.ts';
import { PROJECT_ROOT } from '../infra/project.ts';

export function runGiro(...args: string[]): string {
  const env = { ...process.env, AWS_ENDPOINT_URL: '' };
  return execFileSync(process.execPath, [join(PROJECT_ROOT, 'cli/giro.js'), ...args], {
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
}

/** A fresh sandbox on the bundled emulator, which ends with the work. */
export function inOwnSandbox<Result>(work: (lab: Lab) => Promise<Result>): Promise<Result> {
  return withUndo(async (undo, interrupted) => {
    process.env.GIRO_SANDBOX = `bench-${process.pid}`;
    undo(async () => rmSync(sandboxPath(), { recursive: true, force: true }));
    undo(async () => runGiro('down'));
    runGiro('up', '--detach', '--port', '0');
    return work(await Lab.open(await connect({}), { say: () => undefined, undo, interrupted }));
  });
}
