import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { AccountView } from '../../shared/http/schemas.ts';
import type { Caller } from '../../shared/ledger/access.ts';
import { api } from '../api.ts';
import { money } from '../format.ts';
import { navigate } from '../navigation.ts';
import { Field, submitted } from '../parts/form.tsx';
import { Card } from '../parts/layout.tsx';
import { Alert, Empty } from '../parts/states.tsx';
import { useAction } from '../use-action.ts';
import { type Order, PendingPayment } from './pending-payment.ts';

/** A phone's keypad may have only a comma. Before three digits it could be a thousands mark, so the API refuses that. */
const withPoint = (amount: string): string => amount.replace(/^(\d+),(\d{1,2})$/, '$1.$2');

export function PayForm({
  account: { id, currency, status },
  caller,
}: {
  account: AccountView;
  caller: Caller;
}): JSX.Element {
  const pending = new PendingPayment(caller.id, id);
  const action = useAction();
  // The same for every try, so that a lost answer cannot put two lines in the basket.
  const lineId = useRef(crypto.randomUUID());
  const pay = (order: Order): void => action.run(async () => navigate(`/transfers/${(await pending.send(order)).id}`));

  function submit(event: SubmitEvent): void {
    const { to = '', amount = '', reference } = submitted(event);
    const order = { to: to.toLowerCase(), amount: withPoint(amount), currency, reference: reference || undefined };
    if (event.submitter?.getAttribute('name') !== 'basket') pay(order);
    else {
      action.run(async () => {
        await api('PUT /v1/basket/lines/{id}', { id: lineId.current, body: { ...order, from: id } });
        navigate('/basket');
      });
    }
  }

  const inDoubt = pending.order;
  return (
    <Card title="Pay">
      {status !== 'open' && !inDoubt ? (
        <Empty>A {status} account cannot pay.</Empty>
      ) : (
        <form onSubmit={submit}>
          <Field
            label="To account"
            name="to"
            required
            maxLength={64}
            readOnly={!!inDoubt}
            defaultValue={inDoubt?.to}
            hint="Such as south-bob"
          />
          <Field
            label={`Amount in ${currency}`}
            name="amount"
            required
            inputMode="decimal"
            readOnly={!!inDoubt}
            defaultValue={inDoubt?.amount}
          />
          <Field
            label="Reference (optional)"
            name="reference"
            maxLength={140}
            readOnly={!!inDoubt}
            defaultValue={inDoubt?.reference}
          />
          <Alert error={action.error} />
          {inDoubt && !action.isBusy && (
            <p class="notice" role="status">
              Your payment of {money(inDoubt.amount, currency)} to {inDoubt.to} may have gone through. Finishing it
              cannot pay it twice.
            </p>
          )}
          <p class="buttons">
            <button type="submit" class="primary" aria-disabled={action.isBusy}>
              {action.isBusy ? 'Sending…' : inDoubt ? 'Finish this payment' : 'Pay'}
            </button>
            {!inDoubt && (
              <button type="submit" name="basket" aria-disabled={action.isBusy}>
                Add to basket
              </button>
            )}
          </p>
        </form>
      )}
    </Card>
  );
}
