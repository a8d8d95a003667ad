import { Failure } from '../../shared/runtime/failure.ts';
import { connectToSandbox } from '../deployment.ts';
import { EXPERIMENTS } from '../lab/catalogue.ts';
import { Lab } from '../lab/lab.ts';
import { type GlobalOptions, narrator, print, table } from '../output.ts';
import { withUndo } from '../undo.ts';

export async function lab(name: string | undefined, options: GlobalOptions): Promise<void> {
  if (name === undefined) {
    const items = EXPERIMENTS.map(({ name, summary }) => ({ name, summary }));
    return print(options, { items }, table(items, ['name', 'summary']));
  }
  const experiment = EXPERIMENTS.find((each) => each.name === name);
  if (experiment === undefined) throw new Failure(`There is no experiment "${name}". List them with: npx giro lab`);

  const deployment = await connectToSandbox('lab', options);
  const say = narrator(options);
  say(`${experiment.summary}\n`);
  const checks = await withUndo(async (undo, interrupted) => {
    const bench = await Lab.open(deployment, { say, undo, interrupted });
    await experiment.run(bench);
    await bench.checkAudit();
    return bench.passedChecks;
  });
  print(options, { name, ok: true, checks }, `\nIt held. Read on: docs/patterns/${experiment.page}.md`);
}
