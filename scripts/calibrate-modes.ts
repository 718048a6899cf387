// Measures the false-positive rate and the power of `countModes`: node scripts/calibrate-modes.ts [TRIALS]
// Run it after changing a constant in src/methods/univariate/modality. It exits with 1 if a limit is exceeded.
import { countModes } from "../src/methods/univariate/modality/index.ts";
import { createSamplers } from "../test/support/data.ts";
import { UNIMODAL_SAMPLERS } from "../test/support/mixtures.ts";

type Sampler = (source: { uniform(): number; normal(): number }) => number;

const TRIAL_COUNT = Number(process.argv[2] ?? 100);
const SAMPLE_SIZES = [50, 200, 1000, 10_000];
/** The limit of the mean rate over all unimodal distributions and sample sizes. */
const MAX_FALSE_POSITIVE_RATE = 0.02;
/** The limit of the rate at which 2 equal normals 4 sds apart are found in 1,000 rows. */
const MIN_POWER = 0.95;

/** Prints and returns, for each sample size, the fraction of trials whose mode count passes `isCounted`. */
function measureRates(name: string, draw: Sampler, isCounted: (modeCount: number) => boolean): number[] {
  const rates = SAMPLE_SIZES.map((size) => {
    const source = createSamplers(size);
    let count = 0;
    for (let trial = 0; trial < TRIAL_COUNT; trial++)
      if (isCounted(countModes(new Float64Array(size).map(() => draw(source))).count)) count++;
    return count / TRIAL_COUNT;
  });
  printRow(
    name,
    rates.map((rate) => `${(100 * rate).toFixed(1)}%`),
  );
  return rates;
}

function printRow(name: string, cells: (string | number)[]): void {
  console.log(name.padEnd(32) + cells.map((cell) => String(cell).padStart(9)).join(""));
}

function createPairSampler(distance: number, upperFraction: number): Sampler {
  return ({ uniform, normal }) => normal() + (uniform() < upperFraction ? distance : 0);
}

printRow("More than 1 mode found, at n =", SAMPLE_SIZES);
const falsePositiveRates = Object.entries<Sampler>(UNIMODAL_SAMPLERS).flatMap(([name, draw]) =>
  measureRates(name, draw, (modeCount) => modeCount > 1),
);
const falsePositiveRate = falsePositiveRates.reduce((sum, rate) => sum + rate) / falsePositiveRates.length;
console.log(`Mean false-positive rate: ${(100 * falsePositiveRate).toFixed(2)}%\n`);

printRow("Exactly 2 modes found, at n =", SAMPLE_SIZES);
let power = 0;
for (const upperFraction of [0.5, 0.1]) {
  for (const distance of [3, 4, 6]) {
    const name = `${100 * upperFraction}% of rows ${distance} sds away`;
    const rates = measureRates(
      name,
      createPairSampler(distance, upperFraction),
      (modeCount) => modeCount === 2,
    );
    if (upperFraction === 0.5 && distance === 4) power = rates[SAMPLE_SIZES.indexOf(1000)];
  }
}
if (falsePositiveRate > MAX_FALSE_POSITIVE_RATE || power < MIN_POWER) process.exitCode = 1;
