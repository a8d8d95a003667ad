import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { Deployment } from '../deployment.ts';
import { sandboxPath } from './paths.ts';

/** The edge answers here with its sandbox's `instance`. */
export const INSTANCE_PATH = '/_sandbox';
const PROBE_TIMEOUT_MS = 10_000;

/** How other commands find the process of `giro up`. */
export interface SandboxState {
  instance: string;
  pid: number;
  url: string;
  awsEndpoint: string;
  /** Set once the stacks are deployed. */
  deployment?: Deployment;
}

export const statePath = (): string => sandboxPath('state.json');

export function writeState(state: SandboxState): void {
  const draft = `${statePath()}.draft`;
  writeFileSync(draft, JSON.stringify(state, null, 2));
  renameSync(draft, statePath());
}

/** A crash leaves the file behind, and its process id may be reused. So the sandbox must answer for itself. */
export async function runningSandbox(): Promise<SandboxState | undefined> {
  if (!existsSync(statePath())) return undefined;
  const state: SandboxState = JSON.parse(readFileSync(statePath(), 'utf8'));
  const answer = await fetch(state.url + INSTANCE_PATH, { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }).then(
    (response) => response.text(),
    () => undefined,
  );
  return answer === state.instance ? state : undefined;
}
