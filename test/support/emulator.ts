import { rmSync } from 'node:fs';
import { startEmulator, waitForEmulator } from '../../cli/sandbox/emulator.ts';
import { prepareScratch, sandboxPath } from '../../cli/sandbox/paths.ts';
import { reservePort } from '../../cli/sandbox/ports.ts';
import { areToolsInstalled, findPython, installTools } from '../../cli/sandbox/tools.ts';

/** Starts the bundled emulator with nothing deployed, on a free port and in a folder of its own. */
export async function bareEmulator(options = {}) {
  const usual = process.env.GIRO_SANDBOX;
  const port = await reservePort(0);
  process.env.GIRO_SANDBOX = `emulator-${new URL(port.url).port}`;
  const folder = sandboxPath();
  try {
    prepareScratch();
    if (!areToolsInstalled()) await installTools(findPython());
    port.release();
    const emulator = startEmulator(port.url, options);
    await waitForEmulator(port.url);
    return {
      endpoint: port.url,
      async stop() {
        await emulator.stop();
        rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
      },
    };
  } finally {
    if (usual === undefined) delete process.env.GIRO_SANDBOX;
    else process.env.GIRO_SANDBOX = usual;
  }
}
