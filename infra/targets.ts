// Everything that the sandbox deploys differently from AWS is decided here. docs/sandbox.md lists the same.
import { Duration } from 'aws-cdk-lib';
import { SANDBOX_STAGE } from '../shared/deployment.ts';
import type { Config } from './config.ts';

export interface Settings extends Config {
  /** How long a received message stays hidden, in multiples of its consumer's timeout. */
  visibilityFactor: number;
  /** When a relay gives up on a failing stream batch, besides its count of retries. */
  streamRecordAge?: Duration;
  /** When the watchdog first asks again for a transfer's step. */
  overdueAfter: Duration;
  /** A Valkey that is there already. Without it, the stacks make a network and a cache. */
  cacheUrl?: string;
  /** Whether the stacks upload the site. */
  uploadsSite: boolean;
}

function onAws(config: Config): Settings {
  return { ...config, visibilityFactor: 6, overdueAfter: Duration.minutes(5), uploadsSite: true };
}

function inSandbox(config: Config, cacheUrl: string): Settings {
  return {
    ...config,
    stage: SANDBOX_STAGE,
    // Its data ends with it, also on an emulator that goes on running.
    retainData: false,
    // An edit that crashes a teller should not hide its messages for minutes.
    visibilityFactor: 1,
    // The bundled emulator ignores retry counts. Without this, one bad record would block its stream for ever.
    streamRecordAge: Duration.minutes(1),
    // Short enough to watch.
    overdueAfter: Duration.seconds(15),
    // The emulator cannot deploy a serverless cache, so `giro up` runs a real Valkey.
    cache: true,
    cacheUrl,
    // CDK's upload function hangs on the emulator, so `giro up` uploads the same files.
    uploadsSite: false,
    // These are in a team's account, which the sandbox cannot reach.
    own: {},
  };
}

/** `giro up` sets the context value `sandboxCacheUrl`, and that is what selects the sandbox. */
export function settingsFor(config: Config, sandboxCacheUrl?: string): Settings {
  return sandboxCacheUrl === undefined ? onAws(config) : inSandbox(config, sandboxCacheUrl);
}
