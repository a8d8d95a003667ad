import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { SANDBOX_STAGE } from '../../shared/deployment.ts';
import type { Deployment } from '../deployment.ts';
import { discover } from '../discover.ts';
import { Failure } from '../failure.ts';
import { SandboxCdk } from './cdk.ts';
import { runDemo, whatToTryNext } from './demo.ts';
import { isEmulatorUp, startEmulator, waitForEmulator } from './emulator.ts';
import { enterSandbox, loopbackEndpoint } from './environment.ts';
import { startGateway } from './gateway.ts';
import { Lifetime } from './lifetime.ts';
import { prepareScratch, sandboxPath } from './paths.ts';
import { reservePort } from './ports.ts';
import { findPython, installEmulator, isEmulatorInstalled } from './python.ts';
import { reloadOnSave } from './reload.ts';
import { statePath, writeState } from './state.ts';

export interface SandboxOptions {
  /** The API's port. The emulator takes the next one. With 0, both take any free port. */
  port: number;
  /** An emulator that is running already. */
  endpoint?: string;
}

export interface SandboxListener {
  say(line: string): void;
  ready(deployment: Deployment, suggestions: string): void;
}

/** Runs the sandbox until a signal ends it, and leaves nothing behind. */
export async function runSandbox(options: SandboxOptions, listener: SandboxListener): Promise<void> {
  await Lifetime.run((lifetime) => start(options, listener, lifetime));
}

async function start(
  { port, endpoint }: SandboxOptions,
  { say, ready }: SandboxListener,
  lifetime: Lifetime,
): Promise<void> {
  const step = (doing: string): void => say(`[${process.uptime().toFixed(0).padStart(3)} s] ${doing}`);

  // Whatever can be refused is refused first, before any wait.
  const foreignEndpoint = endpoint && loopbackEndpoint(endpoint);
  if (foreignEndpoint && !(await isEmulatorUp(foreignEndpoint)))
    throw new Failure(`No emulator answers at ${foreignEndpoint}`);
  const python = foreignEndpoint || isEmulatorInstalled() ? undefined : findPython();
  const instance = randomUUID();
  const gateway = await startGateway(port, instance);
  lifetime.atEnd(gateway.close);
  const ownPort = foreignEndpoint ? undefined : await reservePort(port === 0 ? 0 : port + 1);
  lifetime.atEnd(() => ownPort?.release());

  const state = { instance, pid: process.pid, url: gateway.url, awsEndpoint: String(ownPort?.url ?? foreignEndpoint) };
  prepareFolder(lifetime);
  writeState(state);

  if (python) {
    step('Installing the emulator into .giro/ (only once)');
    await installEmulator(python, lifetime.signal);
  }
  enterSandbox(state.awsEndpoint);
  if (ownPort) {
    step('Starting the emulator');
    ownPort.release();
    const emulator = startEmulator(state.awsEndpoint);
    lifetime.atEnd(emulator.stop);
    emulator.ended.then(() => lifetime.fail(emulator.failure()), lifetime.fail);
  }

  step('Running cdk synth and cdk bootstrap');
  const cdk = new SandboxCdk(state.awsEndpoint, lifetime.signal);
  await lifetime.together(
    cdk.synth(),
    waitForEmulator(state.awsEndpoint, lifetime.signal).then(() => cdk.bootstrap()),
  );
  step('Running cdk deploy');
  if (foreignEndpoint) lifetime.atEnd(() => new SandboxCdk(foreignEndpoint).destroy());
  await cdk.deploy();

  const deployment = { ...(await discover(SANDBOX_STAGE)), url: gateway.url, awsEndpoint: state.awsEndpoint };
  gateway.forwardTo(`${state.awsEndpoint}/_aws/execute-api/${deployment.apiId}`);
  lifetime.atEnd(await reloadOnSave(deployment, say));

  step('Opening demo accounts and moving money');
  const settled = await lifetime.unlessEnded(runDemo(deployment, say));
  writeState({ ...state, deployment });
  step('Ready');
  ready(deployment, whatToTryNext(deployment, settled));
}

/** The logs stay after the end, for a look at what went wrong. */
function prepareFolder(lifetime: Lifetime): void {
  const clear = (): void => {
    for (const path of [sandboxPath('scratch'), sandboxPath('cdk.out'), statePath()])
      rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  };
  clear();
  prepareScratch();
  lifetime.atEnd(clear);
}
