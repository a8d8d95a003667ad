import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { digest } from '../../shared/ledger/ids.ts';
import { Failure } from '../failure.ts';
import { TOOLS_FOLDER } from './paths.ts';
import { runJob } from './processes.ts';

const REQUIREMENTS = fileURLToPath(new URL('requirements.txt', import.meta.url));
const CANDIDATES = ['python3', 'python', 'python3.14', 'python3.13', 'python3.12', 'python3.11', 'python3.10'];

// Other pins get another folder, so an upgrade installs by itself.
const environment = join(TOOLS_FOLDER, `emulator-${digest([readFileSync(REQUIREMENTS, 'utf8')]).slice(0, 8)}`);

export const EMULATOR_PYTHON = join(environment, 'bin', 'python');

export function isEmulatorInstalled(): boolean {
  return existsSync(EMULATOR_PYTHON);
}

export function findPython(): string {
  const found = CANDIDATES.find(
    (command) => spawnSync(command, ['-c', 'import sys; sys.exit(sys.version_info < (3, 10))']).status === 0,
  );
  if (found === undefined) throw new Failure('The sandbox needs Python 3.10 or later, and there is none on the PATH.');
  return found;
}

/** Installs beside the final folder and then renames, so an interrupted or concurrent install is never half used. */
export async function installEmulator(python: string, signal: AbortSignal): Promise<void> {
  await mkdir(TOOLS_FOLDER, { recursive: true });
  // What is there, if anything, links to a Python that has since been removed.
  if (existsSync(environment) && !isEmulatorInstalled()) await rm(environment, { recursive: true });
  const draft = await mkdtemp(`${environment}-draft-`);
  // pip needs the shell's own settings to find its index.
  const env = process.env;
  try {
    await runJob({ name: 'python venv', command: python, args: ['-m', 'venv', draft], env }, signal);
    const args = ['-m', 'pip', 'install', '--disable-pip-version-check', '--no-input', '--requirement', REQUIREMENTS];
    await runJob({ name: 'pip install', command: join(draft, 'bin', 'python'), args, env }, signal);
    await rename(draft, environment).catch((error) => {
      if (!isEmulatorInstalled()) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
