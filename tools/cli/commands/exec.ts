import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import type { Command } from 'commander';
import { cannot } from '../../common/aws.ts';
import { QUIET_CDK } from '../../sandbox/environment.ts';
import { connectToAny, refuseStage } from '../connect.ts';
import type { GlobalOptions } from '../output.ts';

export function register(giro: Command): void {
  giro
    .command('exec <command...>')
    .description('run a command with the sandbox as its AWS account; put -- before it')
    .action(async ([command = '', ...args]: string[], options: GlobalOptions) => {
      refuseStage('exec', options);
      const { awsEndpoint } = await connectToAny(options);
      // For SQS, version 1 of the AWS CLI ignores AWS_ENDPOINT_URL, and would call AWS.
      if (basename(command) === 'aws') args.unshift('--endpoint-url', String(awsEndpoint));
      const child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, ...QUIET_CDK } });
      const [code] = await once(child, 'exit').catch(cannot(`run ${command}`));
      process.exitCode = code ?? 1;
    });
}
