import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { cacheName } from '../../shared/deployment.ts';
import { treasuryId } from '../../shared/ledger/ids.ts';
import type { ApiClient } from '../api-client.ts';
import { serverlessCacheStatus } from '../cache-status.ts';
import { type Deployment, functionNamed } from '../deployment.ts';
import { environmentOf } from '../lambda.ts';

const TRANSFER_TIMEOUT_MS = 60_000;
// An edge has many servers, and a function may have to start, or to connect to the cache, first.
const MOST_TRIES = 60;

export interface SmokeCheck {
  name: string;
  /** Throws what it saw, unless all is well. */
  run(): Promise<void>;
}

function expectSeen(seen: unknown, wanted: unknown): void {
  if (!isDeepStrictEqual(seen, wanted))
    throw new Error(`expected ${JSON.stringify(wanted)}, and saw ${JSON.stringify(seen)}`);
}

async function expectSoon(look: () => Promise<unknown>, wanted: unknown): Promise<void> {
  let seen = await look();
  for (let tries = 1; tries < MOST_TRIES && !isDeepStrictEqual(seen, wanted); tries++)
    seen = await sleep(500).then(look);
  expectSeen(seen, wanted);
}

async function get(url: string, ...headerNames: string[]): Promise<unknown[]> {
  const response = await fetch(url, { signal: AbortSignal.timeout(30_000) });
  await response.arrayBuffer();
  return [response.status, ...headerNames.map((name) => response.headers.get(name))];
}

export function smokeChecks(deployment: Deployment, operator: ApiClient): SmokeCheck[] {
  return [
    ...edgeChecks(deployment),
    ...moneyChecks(deployment, operator),
    ...(deployment.hasCache ? cacheChecks(deployment, operator) : []),
  ];
}

function edgeChecks({ url, gatewayUrl }: Deployment): SmokeCheck[] {
  return [
    {
      name: 'a deep link loads the page',
      run: async () => expectSeen(await get(`${url}/some/page`, 'x-frame-options'), [200, 'DENY']),
    },
    {
      name: 'the edge caches /v1/banks',
      run: () => expectSoon(() => get(`${url}/v1/banks`, 'x-cache'), [200, 'Hit from cloudfront']),
    },
    { name: 'a request with no token is refused', run: async () => expectSeen(await get(`${url}/v1/accounts`), [401]) },
    {
      name: 'a request around the edge is refused',
      run: async () => expectSeen(await get(`${gatewayUrl}/v1/banks`), [403]),
    },
  ];
}

/** One cent goes round the banks' treasuries, so every bank debits and credits, and every balance ends as it began. */
function moneyChecks({ banks }: Deployment, operator: ApiClient): SmokeCheck[] {
  return banks.map(({ name }, position) => {
    const next = banks[(position + 1) % banks.length]?.name ?? name;
    // A lone bank has no other treasury of that currency, so its cent is declined and comes back.
    const [to, end] = next === name ? [treasuryId(name, 'USD'), 'refunded'] : [treasuryId(next, 'EUR'), 'settled'];
    return {
      name: `a transfer from ${name} to ${next} is ${end}, and reported`,
      async run() {
        const order = { to, amount: '0.01', currency: 'EUR', reference: 'giro smoke' };
        const transfer = await operator.follow(
          await operator.pay(treasuryId(name, 'EUR'), randomUUID(), order),
          TRANSFER_TIMEOUT_MS,
        );
        expectSeen(transfer.state, end);
        const reported = async (): Promise<unknown> =>
          (await operator.call('listTransfers', { id: transfer.from })).items.find(({ id }) => id === transfer.id)
            ?.state;
        await expectSoon(reported, end);
      },
    };
  });
}

function cacheChecks(deployment: Deployment, operator: ApiClient): SmokeCheck[] {
  const id = treasuryId(String(deployment.banks[0]?.name), 'EUR');
  const cacheStatus = async (): Promise<unknown> =>
    (await operator.exchange('getAccount', { id })).headers.get('cache-status');
  const hits = { name: 'an account is read from the cache', run: () => expectSoon(cacheStatus, 'giro; hit') };
  if (deployment.cacheUrl) return [hits];

  const name = cacheName(deployment.stage);
  // The cache cannot be reached from outside. Together with a hit, these show how the API gets in.
  return [
    hits,
    {
      name: 'the API uses TLS and IAM for the cache',
      async run() {
        const { CACHE_URL, CACHE_IAM_NAME } = await environmentOf(functionNamed(deployment, 'api'));
        expectSeen([CACHE_URL?.split(':')[0], CACHE_IAM_NAME], ['rediss', name]);
      },
    },
    {
      name: "the cache admits only Giro's user",
      run: async () =>
        expectSeen((await serverlessCacheStatus(name)).userGroup, { id: name, state: 'active', users: [name] }),
    },
  ];
}
