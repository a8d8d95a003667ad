import { type Command, InvalidArgumentError } from 'commander';

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

/**
 * A command's action: it gets the arguments and then all options, the global ones included.
 * Its module is loaded only now, because each AWS client takes a while to load.
 */
export function lazily<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, (...args: never[]) => Promise<void>>>,
  name: Name,
): (this: Command) => Promise<void> {
  return async function (this: Command) {
    await (await load())[name](...([...this.processedArgs, this.optsWithGlobals()] as never[]));
  };
}
