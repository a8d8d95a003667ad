import { createHash } from 'node:crypto';

/** A run's only source of chance. The same seed gives the same draws, on any machine. */
export function seededChance(seed) {
  let draws = 0;
  const fraction = () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  return {
    fraction,
    between,
    happens: (probability) => probability > 0 && fraction() < probability,
    oneOf: (choices) => choices[between(0, choices.length - 1)],
  };
}
