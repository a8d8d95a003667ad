import { extname } from 'node:path';
import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { buildSite } from '../../infra/site.ts';

const CONTENT_TYPES: Record<string, string> = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };

/** What CDK's upload function does on AWS. */
export async function uploadSite(Bucket: string): Promise<void> {
  const s3 = new S3Client();
  for (const { files, cacheControl: CacheControl } of buildSite().parts) {
    for (const [Key, Body] of Object.entries(files)) {
      await s3.send(
        new PutObjectCommand({ Bucket, Key, Body, CacheControl, ContentType: CONTENT_TYPES[extname(Key)] }),
      );
    }
  }
}
