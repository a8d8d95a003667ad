import { DeleteObjectCommand, paginateListObjectsV2, S3Client } from '@aws-sdk/client-s3';

export async function keysIn(Bucket: string): Promise<string[]> {
  const keys: string[] = [];
  for await (const { Contents = [] } of paginateListObjectsV2({ client: new S3Client() }, { Bucket })) {
    keys.push(...Contents.map(({ Key }) => String(Key)));
  }
  return keys;
}

/** Gives the number of objects that were in it. */
export async function emptyBucket(Bucket: string): Promise<number> {
  const [s3, keys] = [new S3Client(), await keysIn(Bucket)];
  for (const Key of keys) await s3.send(new DeleteObjectCommand({ Bucket, Key }));
  return keys.length;
}
