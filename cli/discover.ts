import { CloudFormationClient, DescribeStacksCommand } from '@aws-sdk/client-cloudformation';
import type { ZodType } from 'zod';
import {
  ApiOutputs,
  EventsOutputs,
  IdentityOutputs,
  LedgerOutputs,
  ledgerStackName,
  OperationsOutputs,
  qualifiedName,
  SubscribersOutputs,
} from '../shared/deployment.ts';
import type { Bank, Deployment } from './deployment.ts';
import { Failure } from './failure.ts';

/** Reads a stage's stack outputs, with whatever credentials and Region the environment gives. */
export async function discover(stage: string): Promise<Deployment> {
  const cloudFormation = new CloudFormationClient();

  async function outputsOf<Outputs>(stack: string, schema: ZodType<Outputs>): Promise<Outputs> {
    const StackName = qualifiedName(stage, stack);
    const { Stacks } = await cloudFormation.send(new DescribeStacksCommand({ StackName })).catch((error: Error) => {
      throw new Failure(`Cannot read the stack ${StackName}: ${error.message}`);
    });
    const outputs = schema.safeParse(
      Object.fromEntries(Stacks?.[0]?.Outputs?.map((output) => [output.OutputKey, output.OutputValue]) ?? []),
    );
    if (!outputs.success)
      throw new Failure(`The stack ${StackName} is not fully deployed: it is ${Stacks?.[0]?.StackStatus}.`);
    return outputs.data;
  }

  async function bank(name: string): Promise<Bank> {
    const outputs = await outputsOf(ledgerStackName(name), LedgerOutputs);
    return {
      name,
      tableName: outputs.TableName,
      queueUrl: outputs.QueueUrl,
      deadLetterQueueUrl: outputs.DeadLetterQueueUrl,
      failedBatchBucket: outputs.FailedBatchBucket,
    };
  }

  const api = await outputsOf('api', ApiOutputs);
  const identity = api.HasUserPool === 'true' ? await outputsOf('identity', IdentityOutputs) : undefined;
  const [operations, events, subscribers, banks] = await Promise.all([
    outputsOf('operations', OperationsOutputs),
    outputsOf('events', EventsOutputs),
    outputsOf('subscribers', SubscribersOutputs),
    Promise.all(api.Banks.split(',').map(bank)),
  ]);
  const { WebhookSecretArn: secretArn, WebhookTableName: tableName } = subscribers;
  return {
    stage,
    url: api.Url,
    distributionId: api.DistributionId,
    siteBucket: api.SiteBucket,
    gatewayUrl: api.GatewayUrl,
    userPoolId: identity?.UserPoolId,
    clientId: api.Audience,
    hasCache: api.HasCache === 'true',
    auditLogTableName: operations.AuditLogTableName,
    banks,
    topicArn: events.TopicArn,
    reportTableName: events.ReportTableName,
    subscribers: JSON.parse(subscribers.Subscribers),
    webhook: secretArn && tableName ? { secretArn, tableName } : undefined,
  };
}
