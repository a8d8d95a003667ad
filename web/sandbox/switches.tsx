import type { JSX } from 'preact';
import { Card } from '../parts/layout.tsx';
import { Alert, Loaded } from '../parts/states.tsx';
import { useAction } from '../use-action.ts';
import { useResource } from '../use-resource.ts';
import { control } from './controls.ts';

export function SandboxSwitches({ banks }: { banks: string[] }): JSX.Element {
  const switches = useResource(
    () => control({ action: 'look' }),
    () => 3000,
  );
  // Two, so that a bank can be paused in the middle of a burst.
  const [switching, burst] = [useAction(), useAction()];
  const flip = (label: string, isOn: boolean, command: Parameters<typeof control>[0]): JSX.Element => (
    <button
      type="button"
      class={isOn ? 'engaged' : undefined}
      aria-disabled={switching.isBusy}
      onClick={() => switching.run(() => control(command).then(switches.reload))}
    >
      {label}
    </button>
  );
  return (
    <Card title="Sandbox: break something">
      <p>
        Pause {banks[1] ?? banks[0]}, and send it a burst. The money leaves one ledger, waits in the queue, and arrives
        when you resume.
      </p>
      <Loaded from={switches}>
        {({ pausedBanks, isCacheStopped }) => (
          <p class="buttons">
            {banks.map((bank) => {
              const isPaused = pausedBanks.includes(bank);
              return flip(isPaused ? `${bank} is paused: resume` : `Pause ${bank}`, isPaused, {
                action: 'pause',
                bank,
                isPaused: !isPaused,
              });
            })}
            {flip(isCacheStopped ? 'The cache is stopped: start' : 'Stop the cache', isCacheStopped, {
              action: 'cache',
              isStopped: !isCacheStopped,
            })}
            <button
              type="button"
              class="primary"
              aria-disabled={burst.isBusy}
              onClick={() => burst.run(() => control({ action: 'burst' }))}
            >
              {burst.isBusy ? 'Sending…' : 'Send a burst'}
            </button>
          </p>
        )}
      </Loaded>
      <Alert error={switching.error ?? burst.error} />
    </Card>
  );
}
