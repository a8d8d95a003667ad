import type { JSX } from 'preact';
import { navigate } from '../navigation.ts';
import { Card } from '../parts/layout.tsx';
import { Alert } from '../parts/states.tsx';
import { session } from '../session.ts';
import { useAction } from '../use-action.ts';
import { control } from './controls.ts';

export function DemoUsers(): JSX.Element {
  const action = useAction();
  const signInAs = (user: string): void =>
    action.run(async () => {
      const isOperator = user === 'operator';
      const { accessToken } = await control({ action: 'sign-in', user, isOperator });
      if (isOperator && location.pathname === '/') navigate('/operations');
      session.value = { accessToken };
    });
  return (
    <Card title="Sandbox users">
      <p class="buttons">
        {['alice', 'bob', 'carol', 'operator'].map((user) => (
          <button key={user} type="button" aria-disabled={action.isBusy} onClick={() => signInAs(user)}>
            Be {user}
          </button>
        ))}
      </p>
      <Alert error={action.error} />
    </Card>
  );
}
