import { Construct } from 'constructs';
import { Relay } from '../constructs/relay.ts';
import { Teller } from '../constructs/teller.ts';
import type { Settings } from '../targets.ts';
import { GiroStack } from './giro-stack.ts';
import type { LedgerStack } from './ledger-stack.ts';

/** Each bank's workers. It holds no data: delete it, and transfers only wait. */
export class SagaStack extends GiroStack {
  constructor(scope: Construct, ledgers: LedgerStack[], settings: Settings) {
    super(scope, 'saga', { settings, description: "The functions that carry out Giro's transfers" });
    for (const ledger of ledgers) {
      const bank = new Construct(this, ledger.bank);
      new Relay(bank, 'Relay', { settings, ledger, destinations: ledgers });
      new Teller(bank, 'Teller', { settings, ledger });
    }
  }
}
