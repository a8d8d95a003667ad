import { join, resolve } from 'node:path';
import { type Duration, Stage } from 'aws-cdk-lib';
import { type IMetric, Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction as LambdaTarget } from 'aws-cdk-lib/aws-events-targets';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { FilterPattern, LogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { buildSync } from 'esbuild';
import { CACHE_TROUBLE } from '../../shared/cache/access.ts';
import { type FunctionKind, functionName, qualifiedName } from '../../shared/deployment.ts';
import type { AlarmKindName } from '../alarm-kinds.ts';
import { BUNDLE_FILE, bundleOptions } from '../bundling.ts';
import type { Alarms } from '../stacks/alarms-stack.ts';
import type { Settings } from '../targets.ts';
import { type CacheAccess, grantCacheAccess } from './cache-access.ts';
import { exempt } from './exempt.ts';
import { grantOwnKey } from './own-key.ts';
import { removalPolicy } from './removal.ts';

/** What every construct of a stage is given. */
export interface Surroundings {
  settings: Settings;
  alarms: Alarms;
}

export interface GiroFunctionProps extends Surroundings {
  kind: FunctionKind;
  /** Set for a function that each bank has its own copy of. */
  bank?: string;
  timeout: Duration;
  environment: Record<string, string>;
  /** Set for a function that uses the cache. */
  cache?: CacheAccess;
}

const bundledFolders = new Set<string>();

/** A function with its own log group, role and alarms. The role starts with no right to any data. */
export class GiroFunction extends Construct {
  readonly lambda: LambdaFunction;
  readonly role: Role;
  private readonly name: string;
  private readonly surroundings: Surroundings;

  constructor(scope: Construct, id: string, props: GiroFunctionProps) {
    super(scope, id);
    const { settings, kind, bank, timeout, environment, cache } = props;
    this.surroundings = props;
    this.name = functionName(kind, bank);
    const logGroup = new LogGroup(this, 'Logs', {
      retention: settings.logRetentionDays,
      removalPolicy: removalPolicy(settings),
    });
    this.role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logGroup.grantWrite(this.role);
    grantOwnKey(this.role, settings);

    this.lambda = new LambdaFunction(this, 'Function', {
      functionName: qualifiedName(settings.stage, this.name),
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize: 512,
      code: Code.fromAsset(this.bundle(kind)),
      handler: 'index.handler',
      environment: {
        POWERTOOLS_SERVICE_NAME: this.name,
        POWERTOOLS_METRICS_NAMESPACE: this.namespace,
        ...cache?.environment,
        ...environment,
      },
      ...cache?.network,
      role: this.role,
      logGroup,
      timeout,
    });
    exempt(this.lambda, 'L1', 'Node 24 is a supported long-term release, and the one that Giro is tested on.');
    this.alarmOn('function-errors', this.lambdaMetric('Errors', 'Sum'));
    this.alarmOn('function-throttles', this.lambdaMetric('Throttles', 'Sum'));
    if (cache) {
      grantCacheAccess(this.role, cache);
      this.alarmOn('cache-trouble', this.countInLog(logGroup, CACHE_TROUBLE));
    }
  }

  runEvery(period: Duration): void {
    new Rule(this, 'Schedule', { schedule: Schedule.rate(period), targets: [new LambdaTarget(this.lambda)] });
    // The next run is the retry.
    this.lambda.configureAsyncInvoke({ retryAttempts: 0, maxEventAge: period });
    this.alarmOn('silent-schedule', this.lambdaMetric('Invocations', 'Sum'));
  }

  alarmOn(kind: AlarmKindName, metric: IMetric, options: { hasGraph?: boolean } = {}): void {
    this.surroundings.alarms.add(this, { kind, subject: this.name, metric, ...options });
  }

  /** By the function's name and not by reference, so that the dashboard needs no export. */
  lambdaMetric(metricName: string, statistic: string): Metric {
    const dimensionsMap = { FunctionName: qualifiedName(this.surroundings.settings.stage, this.name) };
    return new Metric({ namespace: 'AWS/Lambda', metricName, statistic, dimensionsMap });
  }

  /** The highest value of a metric that the function writes into its log. */
  ownMetric(metricName: string): Metric {
    return new Metric({
      namespace: this.namespace,
      metricName,
      statistic: 'Maximum',
      dimensionsMap: { service: this.name },
    });
  }

  private countInLog(logGroup: LogGroup, message: string): Metric {
    const filterPattern = FilterPattern.stringValue('$.message', '=', message);
    const names = { metricNamespace: this.namespace, metricName: `${this.name} ${message}` };
    return logGroup.addMetricFilter(message, { filterPattern, ...names }).metric({ statistic: 'Sum' });
  }

  private get namespace(): string {
    return `Giro/${this.surroundings.settings.stage}`;
  }

  /** Every bank runs the same code, so each kind is bundled once. */
  private bundle(kind: FunctionKind): string {
    const folder = resolve((Stage.of(this) as Stage).outdir, 'bundles', kind);
    if (!bundledFolders.has(folder)) buildSync({ ...bundleOptions(kind), outfile: join(folder, BUNDLE_FILE) });
    bundledFolders.add(folder);
    return folder;
  }
}
