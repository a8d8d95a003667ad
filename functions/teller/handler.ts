import { Logger } from '@aws-lambda-powertools/logger';
import * as z from 'zod';
import { sourceFromEnvironment } from '../../shared/consumer/sqs-source.ts';
import { BankName } from '../../shared/ledger/ids.ts';
import { systemClock } from '../../shared/runtime/clock.ts';
import { createDynamo } from '../../shared/runtime/dynamo.ts';
import { readEnvironment } from '../../shared/runtime/environment.ts';
import { loggedHandler } from '../../shared/runtime/handler.ts';
import { createTeller } from './teller.ts';

const env = readEnvironment({ BANK: BankName, TABLE_NAME: z.string() });
const logger = new Logger();

export const handler = loggedHandler(
  logger,
  createTeller({
    bank: env.BANK,
    table: { dynamo: createDynamo(), name: env.TABLE_NAME },
    source: sourceFromEnvironment(),
    clock: systemClock,
    logger,
  }),
);
