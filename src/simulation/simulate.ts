import { randomNormal } from "d3-random";
import { breaks } from "../api/breaks.ts";
import { evaluate, findBestMatching } from "../evaluation/evaluate.ts";
import { meanTests } from "../evaluation/mean-tests.ts";
import { sumBy } from "../math/arrays.ts";
import { interpolate } from "../math/floats.ts";
import { createRandom, type Random } from "../math/random.ts";
import type { BreaksOptions } from "../methods/option-types.ts";
import { predictCutLabels } from "../models/cuts.ts";
import { getPublishedOverlap, STUDY_METHODS } from "./published.ts";
import { resolveStudySettings } from "./settings.ts";
import type {
  Design,
  OverlapSummary,
  Sample,
  SimulateOptions,
  Study,
  StudyMethod,
  StudySettings,
} from "./types.ts";

const DESIGNS: Design[] = ["bands", "normal"];

const METHOD_OPTIONS = {
  kmeans: { method: "kmeans", init: "random" },
  normal: { method: "normal" },
  uniform: { method: "uniform" },
} as const satisfies Record<StudyMethod, BreaksOptions>;

/** One sample, and each method's cuts of it. */
interface Replication {
  values: Float64Array;
  cuts: number[][];
}

/**
 * The paper's study, repeated: draws equal groups as adjacent uniform bands and as normal distributions, cuts each sample by
 * k-means and by the paper's two methods, and measures the overlap.
 *
 * @example
 * simulate({ sizes: [200], repeats: 100 }).overlaps; // [{ design: "bands", size: 200, method: "kmeans", mean: … }, …]
 */
export function simulate(options?: SimulateOptions): Study {
  const settings = resolveStudySettings(options);
  const { sizes, centers, repeats } = settings;
  const study: Study = { settings, samples: [], overlaps: [] };
  const totalWork = DESIGNS.length * repeats * sumBy(sizes, Number);
  let completedWork = 0;
  for (const design of DESIGNS) {
    for (const size of sizes) {
      const truth = new Int32Array(size * centers.length).map((_, row) => row / size);
      const drawReplication = createReplicationSampler(design, truth, settings);
      const overlaps = STUDY_METHODS.map(() => new Float64Array(repeats));
      for (let repeat = 0; repeat < repeats; repeat++) {
        const replication = drawReplication();
        if (repeat === 0)
          study.samples.push({ design, size, ...evaluateReplication(replication, truth, centers) });
        replication.cuts.forEach((cuts, index) => {
          overlaps[index][repeat] = computeOverlap(
            labelValues(replication.values, cuts),
            truth,
            centers.length,
          );
        });
        completedWork += size;
        options?.onProgress?.({ stage: `${design}, group size ${size}`, done: completedWork / totalWork });
      }
      STUDY_METHODS.forEach((method, index) => {
        const published = getPublishedOverlap(settings, size, method);
        study.overlaps.push({
          design,
          size,
          method,
          ...summarizeOverlaps(overlaps[index]),
          ...(published && { published }),
        });
      });
    }
  }
  return study;
}

/** Each design and size has its own random sequence, independent of the others in the study. */
function createReplicationSampler(
  design: Design,
  truth: Int32Array,
  settings: StudySettings,
): () => Replication {
  const { centers, seed } = settings;
  const random = createRandom(Math.imul(seed, 0x9e3779b1) ^ (2 * truth.length + DESIGNS.indexOf(design)));
  const drawNoise = createNoiseSampler(design, settings, random);
  const values = new Float64Array(truth.length);
  return () => {
    for (let row = 0; row < values.length; row++) values[row] = centers[truth[row]] + drawNoise();
    const lloydSeed = Math.floor(random() * 2 ** 31);
    return {
      values,
      cuts: STUDY_METHODS.map((method) =>
        breaks(values, getBreaksOptions(method, centers.length, lloydSeed)),
      ),
    };
  };
}

function createNoiseSampler(design: Design, { spread, width }: StudySettings, random: Random): () => number {
  return design === "bands" ? () => (random() - 0.5) * width : randomNormal.source(random)(0, spread);
}

function getBreaksOptions(method: StudyMethod, k: number, seed: number): BreaksOptions {
  return { ...METHOD_OPTIONS[method], k, seed };
}

function labelValues(values: Float64Array, cuts: number[]): Int32Array {
  return predictCutLabels({ cuts, closed: "left" }, values);
}

/** Only the overlap of `evaluate`, whose validation and other scores would take a third of the study's time. */
function computeOverlap(labels: Int32Array, truth: Int32Array, k: number): number {
  const confusion = Array.from({ length: k }, () => new Array<number>(k).fill(0));
  for (let row = 0; row < labels.length; row++) confusion[truth[row]][labels[row]]++;
  return findBestMatching(confusion, labels.length).overlap;
}

function evaluateReplication(
  { values, cuts }: Replication,
  truth: Int32Array,
  centers: number[],
): Pick<Sample, "values" | "fits"> {
  const fits = STUDY_METHODS.map((method, index) => {
    const labels = labelValues(values, cuts[index]);
    return {
      method,
      cuts: cuts[index],
      evaluation: evaluate(labels, truth),
      tests: meanTests(values, labels, centers),
    };
  });
  return { values: Array.from(values), fits };
}

function summarizeOverlaps(overlaps: Float64Array): Pick<OverlapSummary, "mean" | "low" | "high"> {
  const sorted = Array.from(overlaps.sort());
  const [low, high] = [0.025, 0.975].map((probability) => {
    const rank = probability * (sorted.length - 1);
    return interpolate(sorted[Math.floor(rank)], sorted[Math.ceil(rank)], rank % 1);
  });
  return { mean: sumBy(sorted, Number) / sorted.length, low, high };
}
