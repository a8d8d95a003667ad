import { resolve } from 'node:path';
import { LambdaClient, UpdateFunctionCodeCommand, waitUntilFunctionUpdatedV2 } from '@aws-sdk/client-lambda';
import { type BuildContext, type BuildFailure, context, formatMessages, type OutputFile } from 'esbuild';
import { zipSync } from 'fflate';
import pLimit from 'p-limit';
import { BUNDLE_FILE, bundleOptions } from '../../infra/bundling.ts';
import { entryOf } from '../../infra/project.ts';
import type { FunctionKind } from '../../shared/deployment.ts';
import type { DeployedFunction } from '../deployment.ts';

/** The code that the copies of one function share in the sandbox. */
export class LiveBundle {
  private readonly kind: FunctionKind;
  private readonly copies: DeployedFunction[];
  private readonly say: (line: string) => void;
  private readonly builder: Promise<BuildContext<{ write: false; metafile: true }>>;
  private readonly inTurn = pLimit(1);
  private readonly lambda = new LambdaClient();
  /** Unknown while it does not build: then any file may be what it lacks. */
  private sources: Set<string> | undefined;
  private liveHash: string | undefined;
  private lastError: string | undefined;

  constructor(copies: DeployedFunction[], say: (line: string) => void) {
    this.kind = (copies[0] as DeployedFunction).kind;
    this.copies = copies;
    this.say = say;
    this.builder = context({
      ...bundleOptions(entryOf(this.kind)),
      outfile: BUNDLE_FILE,
      write: false,
      metafile: true,
    });
  }

  mayDependOn(file: string): boolean {
    return this.sources?.has(file) ?? true;
  }

  /** It never fails: it says what went wrong, and the old code stays. */
  async reload(): Promise<void> {
    if (this.inTurn.pendingCount > 0) return;
    await this.inTurn(() => this.buildAndSwap()).catch((error) => this.say(`Could not reload ${this.kind}: ${error}`));
  }

  close(): Promise<void> {
    return this.inTurn(async () => (await this.builder).dispose());
  }

  private async buildAndSwap(): Promise<void> {
    this.sources = undefined;
    const built = await (await this.builder).rebuild().catch((failure) => this.report(failure));
    if (built === undefined) return;
    this.sources = new Set(Object.keys(built.metafile.inputs).map((path) => resolve(path)));
    const { hash, contents } = built.outputFiles[0] as OutputFile;
    const hasChanged = hash !== this.liveHash;
    if (hasChanged) {
      const ZipFile = zipSync({ [BUNDLE_FILE]: contents }, { level: 1 });
      await Promise.all(this.copies.map(({ lambdaName }) => replaceCode(this.lambda, lambdaName, ZipFile)));
    }
    if (this.liveHash !== undefined && (hasChanged || this.lastError !== undefined))
      this.say(`Reloaded ${this.copies.map(({ name }) => name).join(', ')}`);
    this.liveHash = hash;
    this.lastError = undefined;
  }

  private async report({ errors }: BuildFailure): Promise<undefined> {
    const [first] = await formatMessages(errors.slice(0, 1), { kind: 'error' });
    if (first !== this.lastError) this.say(`${this.kind} does not build, so its old code stays live:\n${first}`);
    this.lastError = first;
  }
}

/** LocalStack, like AWS, answers before the new code runs, and takes no other change until it does. */
async function replaceCode(client: LambdaClient, FunctionName: string, ZipFile: Uint8Array): Promise<void> {
  const { LastUpdateStatus } = await client.send(new UpdateFunctionCodeCommand({ FunctionName, ZipFile }));
  if (LastUpdateStatus === 'InProgress')
    await waitUntilFunctionUpdatedV2({ client, maxWaitTime: 120, minDelay: 0.1, maxDelay: 1 }, { FunctionName });
}
