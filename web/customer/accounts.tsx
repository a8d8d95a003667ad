import type { JSX } from 'preact';
import { api } from '../api.ts';
import { money } from '../format.ts';
import { navigate } from '../navigation.ts';
import { Field, submitted } from '../parts/form.tsx';
import { Badge, Card, Link, Page, UserText } from '../parts/layout.tsx';
import { Alert, Paged } from '../parts/states.tsx';
import { useAction } from '../use-action.ts';
import { useResource } from '../use-resource.ts';

export function AccountsPage(): JSX.Element {
  return (
    <Page title="Accounts">
      <div class="columns">
        <Card title="Yours">
          <Paged
            load={(query) => api('GET /v1/accounts', { query })}
            everyMs={5000}
            empty="You have no account yet."
            turns={['Previous', 'Next']}
          >
            {({ id, name, balance, currency, status }) => (
              <li key={id}>
                <span>
                  <Link to={`/accounts/${id}`}>{id}</Link> {status !== 'open' && <Badge word={status} />}
                  <small>
                    <UserText text={name} />
                  </small>
                </span>
                <b>{money(balance, currency)}</b>
              </li>
            )}
          </Paged>
        </Card>
        <OpenAccount />
      </div>
    </Page>
  );
}

function OpenAccount(): JSX.Element {
  const banks = useResource(() => api('GET /v1/banks')).data?.items.map(({ name }) => name);
  const opening = useAction();
  function open(event: SubmitEvent): void {
    const { id = '', currency = '', name } = submitted(event);
    opening.run(async () => {
      const body = { currency: currency.toUpperCase(), name: name || undefined };
      navigate(`/accounts/${(await api('PUT /v1/accounts/{id}', { id: id.toLowerCase(), body })).id}`);
    });
  }
  return (
    <Card title="Open an account">
      <form onSubmit={open}>
        <Field
          label="Account id"
          name="id"
          required
          maxLength={64}
          hint={`A bank, a hyphen and a name of your choice.${banks ? ` The banks are ${banks.join(', ')}.` : ''}`}
        />
        <Field label="Currency" name="currency" required maxLength={3} defaultValue="EUR" />
        <Field label="Name (optional)" name="name" maxLength={70} />
        <Alert error={opening.error} />
        <button type="submit" class="primary" aria-disabled={opening.isBusy}>
          Open
        </button>
      </form>
    </Card>
  );
}
