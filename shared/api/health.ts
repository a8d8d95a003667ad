// Whether each bank could take a request now. Queues and the cache are left out, since the API works without them.
import { GetCommand } from '@aws-sdk/lib-dynamodb';
import { Problem } from '../contract/problems.ts';
import type { HealthView } from '../contract/schemas.ts';
import { isBankStopped } from '../journal/quarantine.ts';
import { withDeadline } from '../kit/runtime/deadline.ts';
import type { Table } from '../kit/runtime/dynamo.ts';
import { entryKey } from '../ledger/store/keys.ts';
import { tableOfBank } from './lookup.ts';
import type { ApiOptions, Operation } from './operation.ts';

type Banks = HealthView['banks'];

/** Shorter than a monitor waits, so that one bank that hangs does not hide the others. */
const DEADLINE_MS = 1500;
/** Anyone may ask, so an instance repeats its answer for this long and spares the tables. */
const REUSE_MS = 5000;
const NOBODY = { userId: 'health', id: 'health', signedInAt: 0 };

const lastLooks = new WeakMap<ApiOptions, { at: number; banks: Banks }>();

export const getHealth: Operation<'getHealth'> = async (_request, api) => {
  return { status: 200, body: healthOf(await recentLook(api)) };
};

/** The edge sends this path to the bank's own Region, so it also fails when that Region's API does. */
export const getBankHealth: Operation<'getBankHealth'> = async ({ params: { id } }, api) => {
  tableOfBank(api, id);
  return { status: 200, body: healthOf({ [id]: (await recentLook(api))[id] ?? 'unavailable' }) };
};

function healthOf(banks: Banks): HealthView {
  const states = Object.values(banks);
  if (!states.includes('ok')) {
    throw new Problem('try_again', `unavailable: ${Object.keys(banks).join(', ')}`, { 'retry-after': '5' });
  }
  return { status: states.includes('unavailable') ? 'degraded' : 'ok', banks };
}

async function recentLook(api: ApiOptions): Promise<Banks> {
  const now = Date.parse(api.clock.now());
  const last = lastLooks.get(api);
  if (last && now - last.at < REUSE_MS) return last.banks;
  // Every request with a token reads the list of ended sessions first, so no bank can be served without it.
  const sessions = api.endedSessions.has(NOBODY, { mayLag: false });
  const states = [...api.tables].map(async ([bank, table]) => [bank, await stateOf(api, bank, table, sessions)]);
  const banks = Object.fromEntries(await Promise.all(states));
  lastLooks.set(api, { at: now, banks });
  return banks;
}

async function stateOf(
  api: ApiOptions,
  bank: string,
  table: Table,
  sessions: Promise<unknown>,
): Promise<Banks[string]> {
  try {
    // No account has this id. That the table answers is all that matters.
    const read = table.dynamo.send(new GetCommand({ TableName: table.name, Key: entryKey('health', 1) }));
    const [marks] = await withDeadline(Promise.all([api.quarantine.marksOf(bank), read, sessions]), DEADLINE_MS);
    return isBankStopped(marks, bank) ? 'unavailable' : 'ok';
  } catch (error) {
    // The cause goes to the log, and not to a stranger.
    api.logger.warn('a bank is unavailable', { bank, error });
    return 'unavailable';
  }
}
