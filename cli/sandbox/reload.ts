import { EventEmitter, once } from 'node:events';
import { LambdaClient, UpdateFunctionCodeCommand, waitUntilFunctionUpdatedV2 } from '@aws-sdk/client-lambda';
import { type BuildResult, context, formatMessages } from 'esbuild';
import { zipSync } from 'fflate';
import { BUNDLE_FILE, bundleOptions } from '../../infra/bundling.ts';
import { entryOf } from '../../infra/project.ts';
import { type DeployedFunction, type Deployment, functionsOf } from '../deployment.ts';

/** Bundles a function again whenever one of its source files is saved, and swaps its code. Gives the way to stop. */
export async function reloadOnSave(deployment: Deployment, say: (line: string) => void): Promise<() => Promise<void>> {
  const functions = functionsOf(deployment);
  const kinds = [...new Set(functions.map(({ kind }) => kind))];
  const stops = await Promise.all(
    kinds.map((kind) =>
      watch(
        functions.filter((deployed) => deployed.kind === kind),
        say,
      ),
    ),
  );
  return async () => {
    await Promise.all(stops.map((stop) => stop()));
  };
}

/** `copies` are the functions that share one bundle. */
async function watch(copies: DeployedFunction[], say: (line: string) => void): Promise<() => Promise<void>> {
  const { kind } = copies[0] as DeployedFunction;
  const lambda = new LambdaClient();
  let liveHash: string | undefined;
  let lastError: string | undefined;

  async function goLive({ errors, outputFiles }: BuildResult): Promise<void> {
    const [bundle] = outputFiles ?? [];
    if (errors.length > 0 || bundle === undefined) {
      // One error, and once: while `npm ci` replaces the packages there are thousands.
      const [first] = await formatMessages(errors.slice(0, 1), { kind: 'error' });
      const place = errors[0]?.location?.file;
      if (lastError === undefined || (first !== lastError && !place?.includes('node_modules')))
        say(`${kind} does not build, so its old code stays live:\n${first}`);
      lastError = first;
      return;
    }
    const hasChanged = bundle.hash !== liveHash;
    if (hasChanged) {
      const ZipFile = zipSync({ [BUNDLE_FILE]: bundle.contents }, { level: 1 });
      await Promise.all(copies.map(({ lambdaName }) => replaceCode(lambda, lambdaName, ZipFile)));
    }
    if (liveHash !== undefined && (hasChanged || lastError !== undefined))
      say(`Reloaded ${copies.map(({ name }) => name).join(', ')}`);
    liveHash = bundle.hash;
    lastError = undefined;
  }

  const builds = new EventEmitter();
  const onEnd = async (result: BuildResult): Promise<void> => {
    await goLive(result).catch((error) => say(`Could not reload ${kind}: ${error}`));
    builds.emit('end');
  };
  const builder = await context({
    ...bundleOptions(entryOf(kind)),
    outfile: BUNDLE_FILE,
    write: false,
    plugins: [{ name: 'reload', setup: (build) => build.onEnd(onEnd) }],
  });
  // The first build goes live too, in case a file was saved during the deploy.
  await Promise.all([once(builds, 'end'), builder.watch()]);
  return () => builder.dispose();
}

/** LocalStack, like AWS, answers before the new code runs, and takes no other change until it does. */
async function replaceCode(client: LambdaClient, FunctionName: string, ZipFile: Uint8Array): Promise<void> {
  const { LastUpdateStatus } = await client.send(new UpdateFunctionCodeCommand({ FunctionName, ZipFile }));
  if (LastUpdateStatus === 'InProgress')
    await waitUntilFunctionUpdatedV2({ client, maxWaitTime: 120, minDelay: 0.1, maxDelay: 1 }, { FunctionName });
}
