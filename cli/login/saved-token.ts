import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOGINS_FOLDER, makeFolder } from '../sandbox/paths.ts';
import type { Pool } from './cognito.ts';

// A token that ends during a command is worse than none.
const MARGIN_MS = 120_000;

// By app client, so that a stage of the same name in another account never gets this token.
const pathOf = ({ clientId }: Pool): string => join(LOGINS_FOLDER, `${encodeURIComponent(clientId)}.json`);

/** Only the access token is kept. A refresh token would be good for a month to whoever read the file. */
export function saveToken(pool: Pool, token: string, lifetimeSeconds: number): void {
  makeFolder(LOGINS_FOLDER);
  writeFileSync(pathOf(pool), JSON.stringify({ token, expiresAtMs: Date.now() + lifetimeSeconds * 1000 }), {
    mode: 0o600,
  });
}

export function savedToken(pool: Pool): string | undefined {
  if (!existsSync(pathOf(pool))) return undefined;
  const { token, expiresAtMs } = JSON.parse(readFileSync(pathOf(pool), 'utf8'));
  return Date.now() < expiresAtMs - MARGIN_MS ? token : undefined;
}
