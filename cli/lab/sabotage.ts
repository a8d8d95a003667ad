// Real faults, made with the same AWS calls that an operator could make by mistake.
import { randomUUID } from 'node:crypto';
import { PurgeQueueCommand, SendMessageCommand } from '@aws-sdk/client-sqs';
import { type FunctionKind, functionName } from '../../shared/deployment.ts';
import type { TransferView } from '../../shared/http/schemas.ts';
import type { Step } from '../../shared/ledger/transfer.ts';
import { queueDepth } from '../../shared/messaging/queue-depth.ts';
import { stepBody } from '../../shared/messaging/step-message.ts';
import { createSqs } from '../../shared/runtime/sqs.ts';
import { getTransfer } from '../../shared/store/transfers.ts';
import { type Bank, type DeployedFunction, functionNamed } from '../deployment.ts';
import { Failure } from '../failure.ts';
import { setPaused } from '../lambda.ts';
import type { Lab } from './lab.ts';

export function functionOf(lab: Lab, bank: Bank, kind: FunctionKind): DeployedFunction {
  return functionNamed(lab.deployment, functionName(kind, bank.name));
}

/** Switches a function's event source off. Gives the way to switch it on again. */
export async function pause(lab: Lab, bank: Bank, kind: FunctionKind): Promise<() => Promise<void>> {
  const deployed = functionOf(lab, bank, kind);
  lab.undo(() => setPaused(deployed, false));
  await setPaused(deployed, true);
  lab.say(`Switched ${deployed.name} off.`);
  return async () => {
    await setPaused(deployed, false);
    lab.say(`Switched ${deployed.name} on again.`);
  };
}

/** With a new deduplication id, so that SQS itself filters nothing. */
export async function inject(bank: Bank, groupId: string, body: string): Promise<void> {
  await createSqs().send(
    new SendMessageCommand({
      QueueUrl: bank.queueUrl,
      MessageBody: body,
      MessageGroupId: groupId,
      MessageDeduplicationId: randomUUID(),
    }),
  );
}

export async function purge(lab: Lab, bank: Bank): Promise<void> {
  const count = await backlog(bank);
  await createSqs().send(new PurgeQueueCommand({ QueueUrl: bank.queueUrl }));
  lab.say(`Purged ${bank.name}'s queue: ${count} messages are gone.`);
}

export async function backlog(bank: Bank): Promise<number> {
  const { waiting, hidden } = await queueDepth(createSqs(), bank.queueUrl);
  return waiting + hidden;
}

/** The message that the relay sends for one step of a real transfer, or a forgery of it. */
export async function messageFor(
  lab: Lab,
  { id }: TransferView,
  kind: Exclude<Step['kind'], 'refund'>,
  forged: { amount?: bigint } = {},
): Promise<string> {
  const transfer = await getTransfer(lab.tableOf(id), id);
  if (transfer === undefined) throw new Failure(`The transfer ${id} is gone.`);
  return stepBody({ kind, terms: { ...transfer.terms, ...forged }, priority: transfer.priority, attempt: 0 });
}
