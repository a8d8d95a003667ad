import { randomUUID } from 'node:crypto';
import { DeleteObjectCommand, GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import pMap from 'p-map';
import * as z from 'zod';
import { json } from '../../shared/runtime/json.ts';
import { keysIn } from '../buckets.ts';
import type { DeployedFunction } from '../deployment.ts';
import { Failure } from '../failure.ts';
import { invokeDeployed } from '../lambda.ts';
import { type DeadLetterStore, deadLetterId, type HeldLetter } from './dead-letter.ts';

const MOST_BATCHES = 1000;

const StreamEvent = z.object({ Records: z.array(z.looseObject({})) });

/** What Lambda writes to S3 when it gives up on a stream batch. */
const FailedBatch = json(
  z.object({
    requestContext: z.object({ condition: z.string(), approximateInvokeCount: z.number() }),
    // AWS documents a JSON string here, and LocalStack writes the object itself.
    payload: z.union([json(StreamEvent), StreamEvent]),
  }),
);

/** Stream batches in S3. A replay goes through the function that failed, so it needs no stream and skips no subscriber. */
export function failedBatches(queue: string, Bucket: string, reader: DeployedFunction): DeadLetterStore {
  const s3 = new S3Client();

  async function hold(Key: string): Promise<HeldLetter> {
    const { Body, LastModified = new Date() } = await s3.send(new GetObjectCommand({ Bucket, Key }));
    const body = (await Body?.transformToString()) ?? '';
    const batch = FailedBatch.safeParse(body).data;
    const reason = batch
      ? `${batch.requestContext.condition}: ${reader.name} failed ${batch.requestContext.approximateInvokeCount} times on ${batch.payload.Records.length} records`
      : 'Unreadable: this object is not a stream batch';
    const transferIds = [...new Set(body.match(/(?<=(transfer|receipt)#)[a-z0-9]+-[0-9a-f]{32}/g))];
    return {
      letter: {
        id: deadLetterId(queue, Key),
        queue,
        reason,
        body,
        count: 1,
        parkedAt: LastModified.toISOString(),
        transferIds,
      },
      copies: [{ bucket: Bucket, key: Key, body }],
      async send() {
        if (batch === undefined) throw new Failure(reason);
        // The event id becomes the deduplication id, so the old one could have a step swallowed.
        await invokeDeployed(reader, {
          Records: batch.payload.Records.map((record) => ({ ...record, eventID: randomUUID() })),
        });
      },
      async remove() {
        await s3.send(new DeleteObjectCommand({ Bucket, Key }));
      },
    };
  }

  return {
    queue,
    async take() {
      const keys = await keysIn(Bucket);
      return {
        held: await pMap(keys.slice(0, MOST_BATCHES), hold, { concurrency: 10 }),
        isComplete: keys.length <= MOST_BATCHES,
      };
    },
    // Reading an object hides it from nobody.
    release: async () => undefined,
  };
}
