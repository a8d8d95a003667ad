import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { SANDBOX_STAGE } from '../../shared/deployment.ts';
import { emptyBucket } from '../buckets.ts';
import type { Deployment } from '../deployment.ts';
import { discover } from '../discover.ts';
import { Failure } from '../failure.ts';
import { SandboxCdk } from './cdk.ts';
import { runDemo, whatToTryNext } from './demo.ts';
import { pathOnEmulator } from './edge/origins.ts';
import { startEdge } from './edge/server.ts';
import { isEmulatorUp, startEmulator, waitForEmulator } from './emulator.ts';
import { enterSandbox, loopbackEndpoint } from './environment.ts';
import { Lifetime } from './lifetime.ts';
import { prepareScratch, sandboxPath } from './paths.ts';
import { reservePort } from './ports.ts';
import { reloadOnSave } from './reload.ts';
import { uploadSite } from './site.ts';
import { statePath, writeState } from './state.ts';
import { areToolsInstalled, findPython, installTools } from './tools.ts';
import { asFunctionUser, cacheUrlOn, keepValkeyRunning, waitForValkey } from './valkey.ts';

export interface SandboxOptions {
  /** The edge's port. The emulator and Valkey take the next two. With 0, all take any free port. */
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

async function start(options: SandboxOptions, { say, ready }: SandboxListener, lifetime: Lifetime): Promise<void> {
  const step = (doing: string): void => say(`[${process.uptime().toFixed(0).padStart(3)} s] ${doing}`);

  // Whatever can be refused is refused first, before any wait.
  const foreignEndpoint = options.endpoint && loopbackEndpoint(options.endpoint);
  if (foreignEndpoint && !(await isEmulatorUp(foreignEndpoint)))
    throw new Failure(`No emulator answers at ${foreignEndpoint}`);
  const python = areToolsInstalled() ? undefined : findPython();
  const instance = randomUUID();
  const edge = await startEdge(options.port, instance);
  lifetime.atEnd(edge.close);
  const emulatorPort = foreignEndpoint ? undefined : await reserveAfter(options.port, 1, lifetime);
  const cachePort = await reserveAfter(options.port, 2, lifetime);

  const awsEndpoint = String(emulatorPort?.url ?? foreignEndpoint);
  const cacheUrl = cacheUrlOn(new URL(cachePort.url).port);
  const state = { instance, pid: process.pid, url: edge.url, awsEndpoint };
  prepareFolder(lifetime);
  writeState(state);

  if (python) {
    step('Installing the emulator and Valkey into .giro/ (only once)');
    await installTools(python, lifetime.signal);
  }
  enterSandbox(awsEndpoint);
  step(emulatorPort ? 'Starting the emulator and Valkey' : 'Starting Valkey');
  cachePort.release();
  lifetime.atEnd(await keepValkeyRunning(cacheUrl, say));
  if (emulatorPort) {
    emulatorPort.release();
    const emulator = startEmulator(awsEndpoint);
    lifetime.atEnd(emulator.stop);
    emulator.ended.then(() => lifetime.fail(emulator.failure()), lifetime.fail);
  }

  const deployment = {
    ...(await deploy(awsEndpoint, cacheUrl, !emulatorPort, lifetime, step)),
    url: edge.url,
    awsEndpoint,
    cacheUrl,
  };
  await edge.standInFor(deployment.distributionId, awsEndpoint);
  lifetime.atEnd(await reloadOnSave(deployment, say));

  step('Opening demo accounts and moving money');
  const settled = await lifetime.unlessEnded(runDemo(deployment, say));
  writeState({ ...state, deployment });
  step('Ready');
  ready(deployment, whatToTryNext(deployment, settled));
}

async function reserveAfter(port: number, offset: number, lifetime: Lifetime): ReturnType<typeof reservePort> {
  const reserved = await reservePort(port === 0 ? 0 : port + offset);
  lifetime.atEnd(reserved.release);
  return reserved;
}

/** On an emulator that outlives the sandbox, the stacks are destroyed at the end. */
async function deploy(
  endpoint: string,
  cacheUrl: string,
  isForeign: boolean,
  lifetime: Lifetime,
  step: (doing: string) => void,
): Promise<Deployment> {
  const { signal } = lifetime;
  const cdk = new SandboxCdk(endpoint, signal);
  step('Running cdk synth and cdk bootstrap');
  const bootstrap = waitForEmulator(endpoint, signal).then(() => cdk.bootstrap());
  await lifetime.together(cdk.synth(asFunctionUser(cacheUrl)), bootstrap, waitForValkey(cacheUrl, signal));

  step('Running cdk deploy');
  if (isForeign) lifetime.atEnd(() => new SandboxCdk(endpoint).destroy());
  await cdk.deploy();
  const deployment = await discover(SANDBOX_STAGE);
  const buckets = [deployment.siteBucket, ...deployment.banks.map((bank) => bank.failedBatchBucket)];
  if (isForeign) lifetime.atEnd(() => Promise.all(buckets.map(emptyBucket)));
  await uploadSite(deployment.siteBucket);
  return { ...deployment, gatewayUrl: endpoint + pathOnEmulator(deployment.gatewayUrl.replace(/^https?:\/\//, '')) };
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
