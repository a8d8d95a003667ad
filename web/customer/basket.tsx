import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ResponseOf } from '../../shared/http/routes.ts';
import type { BasketLine } from '../../shared/http/schemas.ts';
import { api } from '../api.ts';
import { counted, money } from '../format.ts';
import { Card, Link, Page, UserText } from '../parts/layout.tsx';
import { Alert, Empty, Loaded } from '../parts/states.tsx';
import { useAction } from '../use-action.ts';
import { useResource } from '../use-resource.ts';

type Submission = ResponseOf<'submitBasket'>['items'];

export function BasketPage(): JSX.Element {
  const basket = useResource(() => api('GET /v1/basket'));
  const action = useAction();
  const [submission, setSubmission] = useState<Submission>([]);
  const remove = ({ id }: BasketLine): void =>
    action.run(() => api('DELETE /v1/basket/lines/{id}', { id }).then(basket.reload));
  // It sends the lines that are on the screen, and each one's id is its idempotency key.
  const payAll = (lines: BasketLine[]): void =>
    action.run(async () => {
      setSubmission((await api('POST /v1/basket/submit', { body: { lines } })).items);
      basket.reload();
    });

  return (
    <Page title="Basket">
      <Card title="Waiting to be paid">
        <Loaded from={basket}>
          {({ lines }) =>
            lines.length === 0 ? (
              <Empty>The basket is empty. Add a payment from one of your accounts.</Empty>
            ) : (
              <>
                <ul class="rows">
                  {lines.map((line) => (
                    <li key={line.id}>
                      <span>
                        <b>{money(line.amount, line.currency)}</b> from {line.from} to {line.to}
                        <small>
                          <UserText text={line.reference} />
                        </small>
                      </span>
                      <button
                        type="button"
                        aria-label={`Remove the payment of ${line.amount} to ${line.to}`}
                        onClick={() => remove(line)}
                      >
                        Remove
                      </button>
                    </li>
                  ))}
                </ul>
                <button type="button" class="primary" aria-disabled={action.isBusy} onClick={() => payAll(lines)}>
                  Make {counted(lines.length, 'payment')}
                </button>
              </>
            )
          }
        </Loaded>
        <Alert error={action.error} />
      </Card>
      <div aria-live="polite">{submission.length > 0 && <Sent submission={submission} />}</div>
    </Page>
  );
}

function Sent({ submission }: { submission: Submission }): JSX.Element {
  return (
    <Card title="Sent">
      <ul class="rows">
        {submission.map(({ id, transfer, refusal }) => (
          <li key={id}>
            {transfer ? (
              <Link to={`/transfers/${transfer.id}`}>
                {money(transfer.amount, transfer.currency)} to {transfer.to}
              </Link>
            ) : (
              <span class="alert">Refused: {refusal?.detail}</span>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
