import { expect, it } from 'vitest';
import { giro, giroJson } from '../support/giro.ts';

it('giro cost needs no sandbox, prices every resource, and meets the targets for a million transfers', async () => {
  const cost = await giroJson('cost', '--transfers', '0', '--stage', 'prod');
  expect(cost).toMatchObject({
    writeUnitsPerTransfer: 12,
    unpriced: [],
    usdPerMonth: { even: cost.usdPerIdleMonth, most: cost.usdPerIdleMonth },
  });
  expect(cost.byService.idleMonth).toMatchObject({ WAF: 6, 'Secrets Manager': 0.8 });
  expect(cost.usdPerMillionTransfers).toBeGreaterThan(12 * 0.625);
  expect(cost.usdPerMillionTransfers).toBeLessThan(15);
  expect(cost.usdPerMillionUnbatched).toBeGreaterThan(cost.usdPerMillionTransfers);
  expect(cost.byService.idleMonth.S3).toBeGreaterThan(0);
  expect(Object.keys(cost.byService.journal).sort()).toEqual(['CloudWatch', 'DynamoDB', 'Lambda', 'S3', 'SQS']);
  expect(cost.usdPerMillionJournaledAndAudited).toBeLessThanOrEqual(3);
  expect(cost.usdPerMillionJournaledAndAuditedUnbatched).toBeGreaterThan(cost.usdPerMillionJournaledAndAudited);
  expect(cost.usdPerMillionKeptAMonth.journal).toBeGreaterThan(0);
  expect(cost.usdPerMillionKeptMonth).toBeLessThanOrEqual(2);
});

it('giro cost refuses a Region, since it has the prices of only one', async () => {
  expect(await giro('cost', '--region', 'eu-west-1')).toMatchObject({
    code: 1,
    out: '',
    err: expect.stringMatching(/^Leave out --region.*us-east-1/),
  });
});
