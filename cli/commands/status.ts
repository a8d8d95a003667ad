import { connect, functionsOf } from '../deployment.ts';
import { type GlobalOptions, print, table } from '../output.ts';

export async function status(options: GlobalOptions): Promise<void> {
  const deployment = await connect(options);
  const { stage, url, awsEndpoint = null, banks } = deployment;
  const functions = functionsOf(deployment).map(({ name }) => name);
  const lines = [
    `Stage      ${stage}`,
    `API        ${url}/v1`,
    ...(awsEndpoint ? [`Emulator   ${awsEndpoint}`] : []),
    `Functions  ${functions.join(', ')}`,
    '',
    table(banks, ['name', 'tableName']),
  ];
  print(options, { ...deployment, awsEndpoint, cacheUrl: null, functions }, lines.join('\n'));
}
