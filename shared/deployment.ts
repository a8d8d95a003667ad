// The names by which the stacks and the `giro` command find each other.
import * as z from 'zod';

export const StageName = z
  .string()
  .regex(/^[a-z][a-z0-9]{0,15}$/, 'must be 1 to 16 lower-case letters and digits, starting with a letter');

export const SANDBOX_STAGE = 'sandbox';

/** A stack's or a function's name, such as `giro-dev-north-teller`. */
export function qualifiedName(stage: string, name: string): string {
  return `giro-${stage}-${name}`;
}

/** The serverless cache's name, which its user and user group share. */
export const cacheName = (stage: string): string => qualifiedName(stage, 'cache');

export const ledgerStackName = (bank: string): string => `ledger-${bank}`;

/** Each is a folder of `functions/`. */
export const BANK_FUNCTIONS = ['relay', 'teller', 'watchdog', 'cache-writer'] as const;
export const SHARED_FUNCTIONS = ['api', 'auditor'] as const;
export type FunctionKind = (typeof BANK_FUNCTIONS)[number] | (typeof SHARED_FUNCTIONS)[number];

/** A function's name within its stage: `api`, `north-teller`. */
export function functionName(kind: FunctionKind, bank?: string): string {
  return bank === undefined ? kind : `${bank}-${kind}`;
}

export const IdentityOutputs = z.object({ UserPoolId: z.string() });
export type IdentityOutputs = z.infer<typeof IdentityOutputs>;

export const ApiOutputs = z.object({
  Url: z.string(),
  DistributionId: z.string(),
  DistributionDomainName: z.string(),
  SiteBucket: z.string(),
  GatewayUrl: z.string(),
  Audience: z.string(),
  HasUserPool: z.string(),
  HasCache: z.string(),
  Banks: z.string(),
});
export type ApiOutputs = z.infer<typeof ApiOutputs>;

export const LedgerOutputs = z.object({
  TableName: z.string(),
  QueueUrl: z.string(),
  DeadLetterQueueUrl: z.string(),
  FailedBatchBucket: z.string(),
});
export type LedgerOutputs = z.infer<typeof LedgerOutputs>;

export const OperationsOutputs = z.object({ AuditLogTableName: z.string() });
export type OperationsOutputs = z.infer<typeof OperationsOutputs>;
