import { Logger } from '@aws-lambda-powertools/logger';
import * as z from 'zod';
import { sourceFromEnvironment } from '../../shared/consumer/sqs-source.ts';
import { systemClock } from '../../shared/runtime/clock.ts';
import { createDynamo } from '../../shared/runtime/dynamo.ts';
import { readEnvironment } from '../../shared/runtime/environment.ts';
import { loggedHandler } from '../../shared/runtime/handler.ts';
import { createReporter } from './reporter.ts';

const env = readEnvironment({ TABLE_NAME: z.string() });
const logger = new Logger();

export const handler = loggedHandler(
  logger,
  createReporter({
    table: { dynamo: createDynamo(), name: env.TABLE_NAME },
    source: sourceFromEnvironment(),
    clock: systemClock,
    logger,
  }),
);
