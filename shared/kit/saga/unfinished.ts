import { UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { MOST_KEYS_PER_READ, readBatch } from '../runtime/batch-read.ts';
import type { Clock } from '../runtime/clock.ts';
import { type Item, ignoreConditionFailure, type Table } from '../runtime/dynamo.ts';
import { pagesOf } from '../runtime/pages.ts';
import { END_OF_TIME, type Timestamp } from '../runtime/time.ts';
import { UNFINISHED_INDEX } from './unfinished-index.ts';

export const keyIn = ({ pk, sk }: Item): Item => (sk === undefined ? { pk } : { pk, sk });

/** One shard's unfinished home records, page by page, longest overdue first. */
export async function* unfinishedPages(
  table: Table,
  clock: Clock,
  shard: number,
  dueBy: Timestamp = END_OF_TIME,
): AsyncGenerator<Item[]> {
  const pages = pagesOf(table, {
    IndexName: UNFINISHED_INDEX.name,
    KeyConditionExpression: 'dueShard = :shard AND dueAt <= :dueBy',
    ExpressionAttributeValues: { ':shard': shard, ':dueBy': dueBy },
    Limit: MOST_KEYS_PER_READ,
  });
  for await (const items of pages) {
    if (items.length === 0) continue;
    // The index lags, so it only suggests. The record itself says whether it is still due.
    const records = await readBatch(table, items.map(keyIn), clock);
    yield records.filter((record): record is Item => record?.dueAt <= dueBy && record?.dueShard === shard);
  }
}

/** The change reaches the stream, and so the record's step is sent again. False if it has changed since it was read. */
export async function raiseAttempt(table: Table, record: Item, nextDueAt: Timestamp): Promise<boolean> {
  const { attempt, state, dueAt } = record;
  const update = new UpdateCommand({
    TableName: table.name,
    Key: keyIn(record),
    UpdateExpression: 'SET attempt = :next, dueAt = :nextDueAt',
    // A decision moves `dueAt`, and not the state. Undoing that would leave its step unwatched until the old deadline.
    ConditionExpression: 'attempt = :seen AND #state = :state AND dueAt = :dueAt',
    ExpressionAttributeNames: { '#state': 'state' },
    ExpressionAttributeValues: {
      ':seen': attempt,
      ':state': state,
      ':dueAt': dueAt,
      ':next': attempt + 1,
      ':nextDueAt': nextDueAt,
    },
  });
  return (await table.dynamo.send(update).catch(ignoreConditionFailure)) !== undefined;
}
