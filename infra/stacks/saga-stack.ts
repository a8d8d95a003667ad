import { Construct } from 'constructs';
import type { CacheAccess } from '../constructs/cache-access.ts';
import { CacheWriter } from '../constructs/cache-writer.ts';
import type { Surroundings } from '../constructs/giro-function.ts';
import { Relay } from '../constructs/relay.ts';
import { Teller } from '../constructs/teller.ts';
import { Watchdog } from '../constructs/watchdog.ts';
import { GiroStack } from './giro-stack.ts';
import type { LedgerStack } from './ledger-stack.ts';

/** Each bank's workers. It holds no data: without it, transfers only wait. */
export class SagaStack extends GiroStack {
  constructor(
    scope: Construct,
    { ledgers, cache, ...surroundings }: Surroundings & { ledgers: LedgerStack[]; cache?: CacheAccess },
  ) {
    super(scope, 'saga', { ...surroundings, description: "The functions that carry out Giro's transfers" });
    for (const ledger of ledgers) {
      const bank = new Construct(this, ledger.bank);
      new Relay(bank, 'Relay', { ...surroundings, ledger, destinations: ledgers });
      new Teller(bank, 'Teller', { ...surroundings, ledger });
      new Watchdog(bank, 'Watchdog', { ...surroundings, ledger, destinations: ledgers });
      if (cache) new CacheWriter(bank, 'CacheWriter', { ...surroundings, ledger, cache });
    }
  }
}
