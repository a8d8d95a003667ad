import { BaseSequencer } from 'vitest/node';

// Each takes minutes. Started last, one of them would run on alone.
const SLOW = /\/(lab|lifecycle|permissions|installed|simulation|mutants|dead-letters)\.test\.ts$/;

export class SlowestFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ moduleId }) => Number(SLOW.test(moduleId));
    return (await super.sort(files)).toSorted((first, second) => isSlow(second) - isSlow(first));
  }
}
