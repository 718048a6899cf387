import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** A source of numbers from 0 up to, but not including, 1. */
export type Random = () => number;

/** The same sequence for the same seed, on every platform. */
export function createRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // Without a jump, small seeds give correlated first values.
  generator.jump();
  return () => uniformFloat64(generator);
}

/** An index drawn with probability proportional to `samplingWeights`. */
export function drawIndex(samplingWeights: ArrayLike<number>, random: Random): number {
  let total = 0;
  for (let index = 0; index < samplingWeights.length; index++) total += samplingWeights[index];
  let remaining = random() * total;
  for (let index = 0; index < samplingWeights.length - 1; index++) {
    remaining -= samplingWeights[index];
    if (remaining < 0) return index;
  }
  return samplingWeights.length - 1;
}
