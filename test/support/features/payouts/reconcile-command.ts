import { Command } from 'commander';
import { onTestFinished, vi } from 'vitest';
import { Job } from '../../../../shared/features/payouts/provider/jobs.ts';
import * as invocation from '../../../../shared/operations/invoke.ts';
import * as connection from '../../../../tools/cli/connect.ts';
import * as tables from '../../../../tools/common/tables.ts';
import { register } from '../../../../tools/features/payouts/commands/reconcile.ts';

/** Runs `giro reconcile` in this process against a `providerEdge`, and gives what it prints. */
export function reconcileCommand(edge) {
  const log = vi.spyOn(console, 'log').mockReturnValue();
  const spies = [
    log,
    vi.spyOn(connection, 'connect').mockResolvedValue({ stage: 'test', banks: [], provider: {} }),
    vi.spyOn(tables, 'tableNamed').mockReturnValue(edge.options.providerTable),
    vi.spyOn(invocation, 'invokeDeployed').mockImplementation((_, job) => edge.run(Job.parse(job))),
  ];
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
  });
  return async (...args) => {
    const giro = new Command();
    register(giro);
    await giro.parseAsync(['reconcile', ...args], { from: 'user' });
    return log.mock.lastCall[0];
  };
}
