import { connect } from '../deployment.ts';
import { type GlobalOptions, narrator, print, printable } from '../output.ts';
import { signIn } from '../session.ts';
import { smokeChecks } from '../smoke/checks.ts';

/** Runs every check, also after one has failed: which ones fail says where the fault is. */
export async function smoke(options: GlobalOptions): Promise<void> {
  const deployment = await connect(options);
  const say = narrator(options);
  const checks: { name: string; ok: boolean; problem?: string }[] = [];
  for (const { name, run } of smokeChecks(deployment, await signIn(deployment, { operator: true }))) {
    const problem = await run().then(
      () => undefined,
      (error: Error) => error.message,
    );
    checks.push({ name, ok: problem === undefined, problem });
    say(problem === undefined ? `ok      ${name}` : `FAILED  ${name}: ${printable(problem)}`);
  }
  const failures = checks.filter(({ ok }) => !ok).length;
  print(options, { ok: failures === 0, checks }, `${checks.length - failures} of ${checks.length} checks passed.`);
  if (failures > 0) process.exitCode = 1;
}
