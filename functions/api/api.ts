import type { MiddyfiedHandler } from '@middy/core';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { Problem } from '../../shared/http/problems.ts';
import { NAMED_ROUTES, type RouteName } from '../../shared/http/routes.ts';
import { loggedHandler } from '../../shared/runtime/handler.ts';
import * as accounts from './accounts.ts';
import * as activity from './activity.ts';
import * as basket from './basket.ts';
import { limitRate, refuseBypass } from './guards.ts';
import type { ApiOptions, Operation } from './operation.ts';
import * as publicOperations from './public.ts';
import * as report from './report.ts';
import { readCaller, readRequest } from './request.ts';
import { answerLog, type HttpResponse, jsonResponse, problemResponses } from './responses.ts';
import * as transfers from './transfers.ts';

const OPERATIONS: { [Name in RouteName]: Operation<Name> } = {
  ...accounts,
  ...transfers,
  ...report,
  ...basket,
  ...activity,
  ...publicOperations,
};

export function createApi(api: ApiOptions): MiddyfiedHandler<APIGatewayProxyEventV2, HttpResponse> {
  return loggedHandler(api.logger, (event: APIGatewayProxyEventV2) => dispatch(event, api))
    .before(({ event }) => refuseBypass(event, api))
    .use(answerLog(api.logger))
    .use(problemResponses(api.logger));
}

/** Goes by the route that the gateway matched and authorized, never by a second reading of the path. */
async function dispatch(event: APIGatewayProxyEventV2, api: ApiOptions): Promise<HttpResponse> {
  const match = NAMED_ROUTES.find(([, { method, path }]) => `${method} ${path}` === event.routeKey);
  if (match === undefined) throw noRoute(event.rawPath);
  const [name, route] = match;
  // The caller comes first, so that strangers learn nothing and bad requests count too.
  const caller = route.isPublic ? undefined : readCaller(event, api.tokenRules);
  if (caller) await limitRate(caller, api);
  // The types hold for each route, but the compiler cannot pair a route with its operation at run time.
  return jsonResponse(await OPERATIONS[name]({ caller, ...readRequest(route, event) } as never, api));
}

function noRoute(rawPath: string): Problem {
  const fits = (path: string): boolean => new RegExp(`^${path.replace('{id}', '[^/]+')}$`).test(rawPath);
  const allow = NAMED_ROUTES.flatMap(([, { method, path }]) => (fits(path) ? [method] : [])).join(', ');
  if (allow === '') return new Problem('not_found', 'there is no such route; /v1/openapi.json lists them');
  return new Problem('method_not_allowed', `this path takes ${allow}`, { allow });
}
