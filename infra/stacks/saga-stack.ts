import { Construct } from 'constructs';
import type { CacheAccess } from '../constructs/cache-access.ts';
import { CacheWriter } from '../constructs/cache-writer.ts';
import { Controller } from '../constructs/controller.ts';
import { LaneAccess } from '../constructs/lane-access.ts';
import { Relay } from '../constructs/relay.ts';
import { addTeller } from '../constructs/teller.ts';
import { Watchdog } from '../constructs/watchdog.ts';
import type { Surroundings } from '../targets.ts';
import type { EventsStack } from './events-stack.ts';
import { GiroStack } from './giro-stack.ts';
import type { LedgerStack } from './ledger-stack.ts';
import type { RoutingStack } from './routing-stack.ts';

export interface SagaStackProps extends Surroundings {
  ledgers: LedgerStack[];
  events: EventsStack;
  routing: RoutingStack;
  cache?: CacheAccess;
}

/** Each bank's workers, and the controller. It holds no data: without it, transfers only wait. */
export class SagaStack extends GiroStack {
  constructor(scope: Construct, { ledgers, events, routing, cache, ...surroundings }: SagaStackProps) {
    super(scope, 'saga', { ...surroundings, description: "The functions that carry out Giro's transfers" });
    const lanes = new LaneAccess(this, surroundings.settings, ledgers, routing.table);
    new Controller(this, 'Controller', { ...surroundings, lanes });
    for (const ledger of ledgers) {
      const bank = new Construct(this, ledger.bank);
      new Relay(bank, 'Relay', { ...surroundings, ledger, lanes, topic: events.topic });
      addTeller(bank, ledger, surroundings.settings, lanes);
      new Watchdog(bank, 'Watchdog', { ...surroundings, ledger, lanes });
      if (cache) new CacheWriter(bank, 'CacheWriter', { ...surroundings, ledger, cache });
    }
  }
}
