import type { InputSchema } from "../data/dataset.ts";
import type { Closed } from "../options/fit-options.ts";
import type { PreprocessingStep } from "../preprocessing/step.ts";
import type { TrainingSummary } from "./training.ts";

/** The fields that every model has. */
export interface ModelHeader extends InputSchema {
  format: "distcut";
  /** The format version. A release opens every earlier one. */
  version: 1 | 2;
  method: string;
  k: number;
  /** How a workbook's percent cells were read, if not as displayed (12% as 12). Version 1 read them as stored (0.12). */
  percent?: "displayed" | "stored";
  /** The steps from raw columns to those that the rest of the model reads, in order. */
  preprocessing?: PreprocessingStep[];
  training?: TrainingSummary;
}

/**
 * One class's distribution, and its prior `weight`. The families have a location and a scale: the mean and
 * sd for "normal", those of the logs for "lognormal". "exponential" and "gamma" start at 0.
 */
export interface Density {
  family: "normal" | "lognormal" | "laplace" | "exponential" | "gamma";
  weight: number;
  location: number;
  scale: number;
  /** For "gamma" only. */
  shape?: number;
}

/** Thresholds on one number. */
export interface Cuts {
  cuts: number[];
  closed: Closed;
  /** One for each class. Without them, a row belongs to its class with certainty. */
  densities?: Density[];
}

/** The model of a one-column method. */
export interface CutsModel extends ModelHeader, Cuts {
  kind: "cuts";
}
