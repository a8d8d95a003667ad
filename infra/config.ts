import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import * as z from 'zod';
import { StageName } from '../shared/deployment.ts';
import { BankName } from '../shared/ledger/ids.ts';
import { describeIssues } from '../shared/runtime/issues.ts';

// Each bank adds its queue's URL to every relay's environment, which holds 4 KB, and its functions to one stack.
const MOST_BANKS = 10;

const Countries = z.array(z.string().regex(/^[A-Z]{2}$/, 'must be a code such as "CZ"')).min(1);

/** The `giro` object in the context of `cdk.json`. */
const Config = z.strictObject({
  stage: StageName,
  banks: z
    .array(BankName)
    .min(1)
    .max(MOST_BANKS)
    .refine((banks) => new Set(banks).size === banks.length, 'names a bank twice'),
  /** Keeps tables, users, queues and logs when a stack is deleted, and guards them against deletion. */
  retainData: z.boolean().default(true),
  logRetentionDays: z.enum(RetentionDays).default(RetentionDays.ONE_MONTH),
  /** The most tellers that work for one bank at a time. */
  tellerConcurrency: z.int().min(2).max(1000).default(10),
  apiRequestsPerSecond: z.int().min(1).max(10_000).default(500),
  customerRequestsPerMinute: z.int().min(1).default(1200),
  /** The firewall's limit for one IP address. */
  addressRequestsPerMinute: z.int().min(10).max(2_000_000_000).default(12_000),
  cacheGigabytes: z.int().min(1).max(5000).default(1),
  cacheEcpusPerSecond: z.int().min(1000).max(15_000_000).default(10_000),
  /** Raise it by one, and deploy, to rotate the secret between CloudFront and the API. */
  originSecretGeneration: z.int().min(1).default(1),
  countries: z
    .union(
      [z.strictObject({ allow: Countries }), z.strictObject({ deny: Countries })],
      'must be {"allow": […]} or {"deny": […]}, with codes such as "CZ"',
    )
    .optional(),
  domain: z
    .strictObject({
      name: z.hostname(),
      certificateArn: z
        .string()
        .regex(/^arn:aws:acm:us-east-1:\d{12}:certificate\//, 'must be an ACM certificate in us-east-1'),
    })
    .optional(),
  /** How often the audit starts a pass, which reads every record. */
  auditEveryHours: z.int().min(1).default(24),
  /** Where the people who get an alarm can read the runbook. */
  runbookUrl: z.string().min(1).max(500).default('docs/runbook.md'),
});
export type Config = z.infer<typeof Config>;

export class ConfigError extends Error {
  override readonly name = 'ConfigError';
}

export function parseConfig(context: unknown): Config {
  const result = Config.safeParse(context);
  if (!result.success) throw new ConfigError(`cdk.json, context.giro: ${describeIssues(result.error)}`);
  return result.data;
}
