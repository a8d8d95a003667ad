import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../infra/bundling.ts';
import { Failure } from '../failure.ts';

const HOME = join(PROJECT_ROOT, '.giro');

export const TOOLS_FOLDER = join(HOME, 'tools');
export const LOGINS_FOLDER = join(HOME, 'logins');

/** `GIRO_SANDBOX` names another sandbox, which is how the tests run beside yours. */
export function sandboxPath(...parts: string[]): string {
  const name = process.env.GIRO_SANDBOX || 'default';
  if (!/^[\w-]+$/.test(name)) throw new Failure('GIRO_SANDBOX must be a name of letters, digits and hyphens.');
  return join(HOME, 'sandboxes', name, ...parts);
}

/** Makes the folder that child processes have as their home and temporary folder. */
export function prepareScratch(): void {
  mkdirSync(sandboxPath('scratch'), { recursive: true });
  // The emulator writes CommonJS there, which the project's own package.json would turn into modules.
  writeFileSync(sandboxPath('scratch', 'package.json'), '{ "type": "commonjs" }');
}
