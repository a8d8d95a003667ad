import { type RoutingParts, type RoutingTable, readRoutingParts } from '../shared/routing/routing-table.ts';
import { isConditionFailure } from '../shared/runtime/dynamo.ts';
import { Failure } from '../shared/runtime/failure.ts';
import type { Deployment } from './deployment.ts';
import { tableNamed } from './tables.ts';

/** Gives the version that `save` wrote. */
export async function changeRouting(
  deployment: Deployment,
  save: (table: RoutingTable, seen: RoutingParts) => Promise<number>,
): Promise<number> {
  const table = tableNamed(deployment.routingTableName);
  return save(table, await readRoutingParts(table)).catch((error) => {
    throw isConditionFailure(error)
      ? new Failure('Someone else has just changed the routing table. Nothing was saved.')
      : error;
  });
}
