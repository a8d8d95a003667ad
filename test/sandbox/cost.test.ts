import { expect, it } from 'vitest';
import { giroJson } from '../support/giro.ts';

it('giro cost needs no sandbox, prices every resource, and keeps a million transfers under $15', async () => {
  const cost = await giroJson('cost', '--transfers', '0', '--stage', 'prod');
  expect(cost).toMatchObject({ writeUnitsPerTransfer: 12, unpriced: [], usdPerMonth: { most: cost.usdPerIdleMonth } });
  expect(cost.byService.idleMonth).toMatchObject({ WAF: 6, 'Secrets Manager': 0.8 });
  expect(cost.usdPerMillionTransfers).toBeGreaterThan(12 * 0.625);
  expect(cost.usdPerMillionTransfers).toBeLessThan(15);
  expect(cost.usdPerMillionUnbatched).toBeGreaterThan(cost.usdPerMillionTransfers);
});
