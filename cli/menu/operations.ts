import type { Command } from 'commander';
import { lazily, wholeNumber } from '../arguments.ts';

export function addOperationCommands(giro: Command): void {
  giro
    .command('status')
    .description("show where everything is, and each bank's backlog, dead letters and money in flight")
    .action(lazily(() => import('../commands/status.ts'), 'status'));

  giro
    .command('login <user>')
    .description('sign in to a stage for an hour')
    .action(lazily(() => import('../commands/login.ts'), 'login'));

  giro
    .command('smoke')
    .description("check a deployment from outside, as an operator; it sends a cent round the banks' treasuries")
    .action(lazily(() => import('../commands/smoke.ts'), 'smoke'));

  giro
    .command('audit')
    .description('check every record of every bank; exits with 1 on a finding')
    .action(lazily(() => import('../commands/audit.ts'), 'audit'));

  giro
    .command('logs [function]')
    .description("show the functions' logs, merged by time")
    .option('-f, --follow', 'keep showing new lines')
    .option('--transfer <id>', "only one transfer's path")
    .option('--since <minutes>', 'how far back to start', wholeNumber(0, 525_600), 60)
    .action(lazily(() => import('../commands/logs.ts'), 'logs'));
}
