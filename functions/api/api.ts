import { createRouter, type HttpHandler } from '../../shared/http/router.ts';
import type { OperatorApiRouteName, RouteName } from '../../shared/http/routes.ts';
import * as accounts from './accounts.ts';
import * as activity from './activity.ts';
import * as basket from './basket.ts';
import type { ApiOptions, Operation } from './operation.ts';
import * as publicOperations from './public.ts';
import { limitRate } from './rate-limit.ts';
import * as report from './report.ts';
import * as transfers from './transfers.ts';

const getCaller: Operation<'getCaller'> = async ({ caller }) => ({ status: 200, body: caller });

const OPERATIONS = { getCaller, ...accounts, ...transfers, ...report, ...basket, ...activity, ...publicOperations };

export function createApi(api: ApiOptions): HttpHandler {
  return createRouter<Exclude<RouteName, OperatorApiRouteName>, ApiOptions>(OPERATIONS, api, (caller) =>
    limitRate(caller, api),
  );
}
