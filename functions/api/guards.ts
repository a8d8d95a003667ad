import { createHash, timingSafeEqual } from 'node:crypto';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { secondsToWait } from '../../shared/cache/rate-limit.ts';
import { Problem } from '../../shared/http/problems.ts';
import { ORIGIN_SECRET_HEADER } from '../../shared/http/routes.ts';
import type { Caller } from '../../shared/ledger/access.ts';
import type { ApiOptions } from './operation.ts';

const hashed = (text: string): Buffer => createHash('sha256').update(text).digest();

/** An HTTP API is open to the world, past the firewall and the geo restriction. Only CloudFront knows the secret. */
export function refuseBypass({ headers }: APIGatewayProxyEventV2, { originSecrets }: ApiOptions): void {
  const given = hashed(headers?.[ORIGIN_SECRET_HEADER] ?? '');
  if (!originSecrets.some((secret) => timingSafeEqual(given, hashed(secret)))) {
    throw new Problem('forbidden', "call the API through Giro's public address");
  }
}

export function requireOperator(caller: Caller): void {
  if (!caller.isOperator) throw new Problem('forbidden', 'only an operator may see this');
}

export async function limitRate(caller: Caller, { cache, customerRequestsPerMinute }: ApiOptions): Promise<void> {
  if (caller.isOperator) return;
  const seconds = await secondsToWait(cache, caller.id, customerRequestsPerMinute);
  if (seconds === undefined) return;
  throw new Problem('rate_limited', `a customer may send ${customerRequestsPerMinute} requests a minute`, {
    'retry-after': String(seconds),
  });
}
