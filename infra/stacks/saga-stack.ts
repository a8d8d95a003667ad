import { Construct } from 'constructs';
import type { CacheAccess } from '../constructs/cache-access.ts';
import { CacheWriter } from '../constructs/cache-writer.ts';
import { Relay } from '../constructs/relay.ts';
import { addTeller } from '../constructs/teller.ts';
import { Watchdog } from '../constructs/watchdog.ts';
import type { Surroundings } from '../targets.ts';
import type { EventsStack } from './events-stack.ts';
import { GiroStack } from './giro-stack.ts';
import type { LedgerStack } from './ledger-stack.ts';

export interface SagaStackProps extends Surroundings {
  ledgers: LedgerStack[];
  events: EventsStack;
  cache?: CacheAccess;
}

/** Each bank's workers. It holds no data: without it, transfers only wait. */
export class SagaStack extends GiroStack {
  constructor(scope: Construct, { ledgers, events, cache, ...surroundings }: SagaStackProps) {
    super(scope, 'saga', { ...surroundings, description: "The functions that carry out Giro's transfers" });
    for (const ledger of ledgers) {
      const bank = new Construct(this, ledger.bank);
      new Relay(bank, 'Relay', { ...surroundings, ledger, destinations: ledgers, topic: events.topic });
      addTeller(bank, ledger, surroundings.settings);
      new Watchdog(bank, 'Watchdog', { ...surroundings, ledger, destinations: ledgers });
      if (cache) new CacheWriter(bank, 'CacheWriter', { ...surroundings, ledger, cache });
    }
  }
}
