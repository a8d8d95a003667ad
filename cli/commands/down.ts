import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../shared/runtime/failure.ts';
import { type GlobalOptions, print } from '../output.ts';
import { INSTANCE_PATH, runningSandbox } from '../sandbox/state.ts';

const STOP_TIMEOUT_MS = 120_000;

export async function down(options: GlobalOptions): Promise<void> {
  if (options.stage !== undefined) throw new Failure('giro down stops the sandbox only; leave out --stage.');
  const sandbox = await runningSandbox();
  if (sandbox === undefined) return print(options, { stopped: false }, 'The sandbox is not running.');

  process.kill(sandbox.pid, 'SIGTERM');
  // Its port is the last thing that it gives up.
  const isListening = (): Promise<boolean> =>
    fetch(sandbox.url + INSTANCE_PATH, { method: 'HEAD' }).then(Boolean, () => false);
  for (const deadlineMs = Date.now() + STOP_TIMEOUT_MS; await isListening(); await sleep(100)) {
    if (Date.now() > deadlineMs)
      throw new Failure(`The sandbox (process ${sandbox.pid}) did not stop within two minutes.`);
  }
  print(options, { stopped: true }, 'The sandbox has stopped, and its data is gone.');
}
