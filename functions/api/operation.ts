import type { Logger } from '@aws-lambda-powertools/logger';
import type * as z from 'zod';
import type { Cache } from '../../shared/cache/cache.ts';
import type { ResponseOf, ROUTES, RouteName } from '../../shared/http/routes.ts';
import type { TokenRules } from '../../shared/http/token-rules.ts';
import type { Caller } from '../../shared/ledger/access.ts';
import type { ReportTable } from '../../shared/report/report-table.ts';
import type { Clock } from '../../shared/runtime/clock.ts';
import type { BankTable } from '../../shared/store/bank-table.ts';

export interface ApiOptions {
  /** By bank. */
  tables: ReadonlyMap<string, BankTable>;
  report: ReportTable;
  /** How long a transfer may take before it is overdue. */
  overdueAfterMs: number;
  cache: Cache;
  customerRequestsPerMinute: number;
  /** A request must carry one of these. */
  originSecrets: string[];
  tokenRules: TokenRules;
  clock: Clock;
  logger: Logger;
}

type Inputs<Route> = {
  [Part in keyof Route & ('params' | 'query' | 'headers' | 'body')]: z.output<Route[Part]>;
} & (Route extends { isPublic: true } ? unknown : { caller: Caller });

export interface Answer<Body = unknown> {
  status: number;
  body: Body;
  headers?: Record<string, string>;
}

/** What one route does. Its request has been validated against the route's schemas. */
export type Operation<Name extends RouteName> = (
  request: Inputs<(typeof ROUTES)[Name]>,
  api: ApiOptions,
) => Promise<Answer<ResponseOf<Name>>>;
