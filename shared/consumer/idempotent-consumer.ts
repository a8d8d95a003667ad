import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import type { ZodType } from 'zod';
import { systemClock } from '../runtime/clock.ts';
import { describeIssues } from '../runtime/issues.ts';
import { json } from '../runtime/json.ts';
import { checkRetention } from './dedupe-record.ts';
import { PoisonMessage } from './errors.ts';
import { type Delivery, outcomeOfError, processGroup } from './group.ts';
import type { ConsumerOptions, Outcome, Source } from './types.ts';

/**
 * Makes an SQS handler whose effects on DynamoDB happen exactly once. Each message's dedupe record commits
 * in the same transaction as its effect, so no crash can come between the two, and nothing is ever "in progress".
 *
 * It does not keep order: a failed message does not hold back the ones behind it.
 */
export function idempotentConsumer<Message, Result = unknown>(
  given: ConsumerOptions<Message, Result>,
): (event: SQSEvent) => Promise<SQSBatchResponse> {
  checkRetention(given.dedupe, given.source);
  const options = { ...given, clock: given.clock ?? systemClock };
  const bodySchema = json(given.schema);
  const groupOf = given.groupOf ?? ((message: Message): string => JSON.stringify(given.dedupe.keyOf(message)));

  return async ({ Records }) => {
    const groups = new Map<string, Delivery<Message, Result>[]>();
    const deliveries = Records.map((record): Partial<Delivery<Message, Result>> => {
      try {
        const delivery = { message: parseBody(bodySchema, record) };
        const group = groupOf(delivery.message);
        groups.set(group, [...(groups.get(group) ?? []), delivery]);
        return delivery;
      } catch (error) {
        return { outcome: outcomeOfError(options, error) };
      }
    });

    await Promise.all([...groups.values()].map((group) => processGroup(options, group)));

    const failures = await Promise.all(
      Records.map(async (record, position) => {
        const delivery = deliveries[position] as Required<Delivery<Message, Result>>;
        const outcome = await handOver(options.source, record, delivery.outcome);
        options.onOutcome?.(outcome, record, delivery.message);
        return outcome.status === 'failed' ? [{ itemIdentifier: record.messageId }] : [];
      }),
    );
    return { batchItemFailures: failures.flat() };
  };
}

function parseBody<Message>(schema: ZodType<Message>, { body }: SQSRecord): Message {
  const result = schema.safeParse(body);
  if (!result.success) throw new PoisonMessage(`the body is not valid: ${describeIssues(result.error)}`);
  return result.data;
}

/** A message leaves its queue only once the dead-letter queue has it. */
async function handOver<Result>(source: Source, record: SQSRecord, given: Outcome<Result>): Promise<Outcome<Result>> {
  const deliveries = Number(record.attributes.ApproximateReceiveCount);
  // SQS would park it after this delivery anyway, but with no word of why.
  const outcome: Outcome<Result> =
    given.status === 'failed' && deliveries >= source.mostDeliveries
      ? { status: 'parked', reason: `OutOfTries: after ${deliveries} deliveries, ${given.error}` }
      : given;
  try {
    if (outcome.status === 'parked') await source.park(record, outcome.reason);
    if (outcome.status === 'failed') await source.postpone(record);
    return outcome;
  } catch (error) {
    // The message stays in its queue and comes back after the visibility timeout.
    return given.status === 'failed' ? given : { status: 'failed', error };
  }
}
