// Columns with known groups. A group is [size, draw].
import { createSamplers } from "./data.ts";

export const createUniformSampler =
  (from, to) =>
  ({ uniform }) =>
    from + (to - from) * uniform();
export const createNormalSampler =
  (mean, sd) =>
  ({ normal }) =>
    mean + sd * normal();
export const createLognormalSampler =
  (meanlog, sdlog) =>
  ({ normal }) =>
    Math.exp(meanlog + sdlog * normal());
export const createEqualGroups = (...shapes) => shapes.map((shape) => [200, shape]);

/** Six kinds of data, each with another right method. */
export const DATASETS = {
  "touching bands": createEqualGroups(
    createUniformSampler(10, 30),
    createUniformSampler(30, 50),
    createUniformSampler(50, 70),
  ),
  "equal normals": createEqualGroups(
    createNormalSampler(20, 6),
    createNormalSampler(40, 6),
    createNormalSampler(60, 6),
  ),
  "unequal spreads": createEqualGroups(
    createNormalSampler(10, 1.5),
    createNormalSampler(22, 4),
    createNormalSampler(60, 12),
  ),
  "unequal sizes": [
    [500, createNormalSampler(20, 5)],
    [80, createNormalSampler(44, 5)],
    [20, createNormalSampler(68, 5)],
  ],
  lognormals: createEqualGroups(
    createLognormalSampler(1, 0.35),
    createLognormalSampler(2.5, 0.35),
    createLognormalSampler(4, 0.35),
  ),
  "unequal bands": createEqualGroups(
    createUniformSampler(0, 10),
    createUniformSampler(12, 22),
    createUniformSampler(24, 74),
  ),
};

/** The groups one after another, at `times` their size, with each value's group. */
export function drawLabeledValues(groups, seed = 1, times = 1) {
  const source = createSamplers(seed);
  const truth = groups.flatMap(([size], label) => new Array(Math.round(size * times)).fill(label));
  return { values: Float64Array.from(truth, (label) => groups[label][1](source)), truth };
}

/** The log-likelihood of a mixture's densities, value by value. */
export function computeLogLikelihood(densities, values) {
  let sum = 0;
  for (const value of values) {
    let density = 0;
    for (const { family, weight, location, scale } of densities) {
      const [x, slope] = family === "lognormal" ? [Math.log(value), 1 / value] : [value, 1];
      density += (weight * slope * Math.exp(-(((x - location) / scale) ** 2) / 2)) / scale;
    }
    sum += Math.log(density / Math.sqrt(2 * Math.PI));
  }
  return sum;
}
