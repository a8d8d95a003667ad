import { join, resolve } from 'node:path';
import { type Duration, Stage } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { buildSync } from 'esbuild';
import { type FunctionKind, functionName, qualifiedName } from '../../shared/deployment.ts';
import { BUNDLE_FILE, bundleOptions } from '../bundling.ts';
import type { Settings } from '../targets.ts';
import { exempt } from './exempt.ts';
import { removalPolicy } from './removal.ts';

export interface GiroFunctionProps {
  settings: Settings;
  kind: FunctionKind;
  /** Set for a function that each bank has its own copy of. */
  bank?: string;
  timeout: Duration;
  environment: Record<string, string>;
}

const bundledFolders = new Set<string>();

/** A function with a log group and a role of its own. The role starts with the right to write that log, and no other. */
export class GiroFunction extends Construct {
  readonly lambda: LambdaFunction;
  readonly role: Role;

  constructor(scope: Construct, id: string, { settings, kind, bank, timeout, environment }: GiroFunctionProps) {
    super(scope, id);
    const name = functionName(kind, bank);
    const logGroup = new LogGroup(this, 'Logs', {
      retention: settings.logRetentionDays,
      removalPolicy: removalPolicy(settings),
    });
    this.role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logGroup.grantWrite(this.role);

    this.lambda = new LambdaFunction(this, 'Function', {
      functionName: qualifiedName(settings.stage, name),
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize: 512,
      code: Code.fromAsset(this.bundle(kind)),
      handler: 'index.handler',
      environment: { POWERTOOLS_SERVICE_NAME: name, ...environment },
      role: this.role,
      logGroup,
      timeout,
    });
    exempt(this.lambda, 'L1', 'Node 24 is a supported long-term release, and the one that Giro is tested on.');
  }

  /** Every bank runs the same code, so each kind is bundled once. */
  private bundle(kind: FunctionKind): string {
    const folder = resolve((Stage.of(this) as Stage).outdir, 'bundles', kind);
    if (!bundledFolders.has(folder)) buildSync({ ...bundleOptions(kind), outfile: join(folder, BUNDLE_FILE) });
    bundledFolders.add(folder);
    return folder;
  }
}
