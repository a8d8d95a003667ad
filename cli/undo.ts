import { Failure } from './failure.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export type Undo = (step: () => Promise<unknown>) => void;

/** Runs `work`, and then the steps that it registered, last first. They also run if it fails, and on Ctrl-C. */
export async function withUndo<Result>(work: (undo: Undo) => Promise<Result>): Promise<Result> {
  const steps: (() => Promise<unknown>)[] = [];
  let interrupt = (): void => undefined;
  const interrupted = new Promise<never>((_, reject) => {
    interrupt = () => reject(new Interrupted('Interrupted.'));
  });
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await Promise.race([work((step) => steps.push(step)), interrupted]);
  } finally {
    for (let step = steps.pop(); step; step = steps.pop())
      await step().catch((error) => console.error(`Could not undo a step: ${error}`));
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}

/** The work is still running when this is thrown, so the process must end. */
export class Interrupted extends Failure {}
