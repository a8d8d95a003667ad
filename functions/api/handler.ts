import { Logger } from '@aws-lambda-powertools/logger';
import * as z from 'zod';
import { systemClock } from '../../shared/runtime/clock.ts';
import { createDynamo } from '../../shared/runtime/dynamo.ts';
import { readEnvironment } from '../../shared/runtime/environment.ts';
import { json } from '../../shared/runtime/json.ts';
import { bankTables } from '../../shared/store/bank-table.ts';
import { createApi } from './api.ts';

const env = readEnvironment({
  TABLE_NAMES: json(z.record(z.string(), z.string())),
  OVERDUE_AFTER_SECONDS: json(z.int().positive()),
});

export const handler = createApi({
  tables: bankTables(createDynamo(), env.TABLE_NAMES),
  overdueAfterMs: env.OVERDUE_AFTER_SECONDS * 1000,
  clock: systemClock,
  logger: new Logger(),
});
