import { secondsToWait } from '../../shared/cache/rate-limit.ts';
import { Problem } from '../../shared/http/problems.ts';
import type { Caller } from '../../shared/ledger/access.ts';
import type { ApiOptions } from './operation.ts';

export async function limitRate(caller: Caller, { cache, customerRequestsPerMinute }: ApiOptions): Promise<void> {
  if (caller.isOperator) return;
  const seconds = await secondsToWait(cache, caller.id, customerRequestsPerMinute);
  if (seconds === undefined) return;
  throw new Problem('rate_limited', `a customer may send ${customerRequestsPerMinute} requests a minute`, {
    'retry-after': String(seconds),
  });
}
