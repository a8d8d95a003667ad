import { DeleteObjectCommand, paginateListObjectsV2 } from '@aws-sdk/client-s3';
import { clients } from './clients.ts';

export async function keysIn(Bucket: string): Promise<string[]> {
  const keys: string[] = [];
  for await (const { Contents = [] } of paginateListObjectsV2({ client: clients.s3() }, { Bucket })) {
    keys.push(...Contents.map(({ Key }) => String(Key)));
  }
  return keys;
}

/** Gives the number of objects that were in it. */
export async function emptyBucket(Bucket: string): Promise<number> {
  const [s3, keys] = [clients.s3(), await keysIn(Bucket)];
  for (const Key of keys) await s3.send(new DeleteObjectCommand({ Bucket, Key }));
  return keys.length;
}
