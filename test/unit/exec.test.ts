import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, it, onTestFinished, vi } from 'vitest';
import { register } from '../../tools/cli/commands/exec.ts';
import * as connection from '../../tools/cli/connect.ts';

it.each([
  ['aws', '--endpoint-url http://127.0.0.1:4701 sqs list-queues'],
  ['other', 'sqs list-queues'],
])('giro exec runs %s with: %s', async (name, expected) => {
  const folder = mkdtempSync(join(tmpdir(), 'giro-exec-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const program = join(folder, name);
  writeFileSync(program, '#!/bin/sh\necho "$@" > "$0.args"\n', { mode: 0o755 });
  vi.spyOn(connection, 'connectToAny').mockResolvedValue({ awsEndpoint: 'http://127.0.0.1:4701' });

  const giro = new Command();
  register(giro);
  await giro.parseAsync(['exec', '--', program, 'sqs', 'list-queues'], { from: 'user' });
  expect(readFileSync(`${program}.args`, 'utf8').trim()).toBe(expected);
});
