// A model's preprocessing steps and scaling, as SQL. A missing cell is NULL.
import { MAX_COORDINATE } from "../../kernels/centers/layout.ts";
import { RADIANS_PER_DEGREE } from "../../preprocessing/metric.ts";
import { getFeatureColumns, type Scaling } from "../../preprocessing/scaling.ts";
import type { PreprocessingStep } from "../../preprocessing/step.ts";
import { assignByCost } from "./costs.ts";
import type { Scope } from "./scope.ts";
import type { SqlBuilder } from "./sql-builder.ts";

type StepBuilders = {
  [Step in PreprocessingStep as Step["type"]]: (scope: Scope, step: Step, columns: string[]) => string[];
};

const STEP_BUILDERS: StepBuilders = {
  log({ builder }, { column, threshold }, columns) {
    const [x, limit] = [columns[column], builder.formatNumber(threshold)];
    const logarithm = `sign(${x}) * (1 + (ln(abs(${x})) - ${builder.formatNumber(Math.log(threshold))}))`;
    return columns.with(
      column,
      `(CASE WHEN abs(${x}) < ${limit} THEN ${x} / ${limit} ELSE ${logarithm} END)`,
    );
  },
  rank(scope, { column, knots, ranks }, columns) {
    const { builder } = scope;
    const x = columns[column];
    // Segment i starts at knot i - 1. The first and the last segment are constant.
    const [segment] = scope.define([builder.findInterval(x, knots)]);
    const slopes = knots
      .slice(1)
      .map((knot, index) => (ranks[index + 1] - ranks[index]) / (knot - knots[index]));
    const [start, startRank, slope] = [
      [0, ...knots],
      [ranks[0], ...ranks],
      [0, ...slopes, 0],
    ].map((values) => builder.getItem(values, segment));
    return columns.with(column, `(${startRank} + (${x} - ${start}) * ${slope})`);
  },
  // The input is the index of the category: see `buildCategoryIndex`.
  oneHot({ builder }, { column, categories, scale }, columns) {
    const [one, zero] = [scale, 0].map((value) => builder.formatNumber(value));
    const indicators = categories.map(
      (_, index) =>
        `(CASE WHEN ${columns[column]} = ${index} THEN ${one} WHEN ${columns[column]} IS NOT NULL THEN ${zero} END)`,
    );
    return columns.toSpliced(column, 1, ...indicators);
  },
  impute(scope, { prototypes, factors }, inputs) {
    const { builder } = scope;
    const columns = scope.define(inputs);
    const { index } = assignByCost(scope, {
      parameters: prototypes,
      buildCost: (prototype) =>
        columns
          .map((x, column) => `((${x} - ${prototype[column]}) * ${builder.formatNumber(factors[column])})`)
          .map((difference) => `coalesce(${difference} * ${difference}, 0)`)
          .join(" + "),
    });
    const [nearest] = scope.define([index]);
    return scope.define(
      columns.map(
        (x, column) =>
          `coalesce(${x}, ${builder.getItem(
            prototypes.map((row) => row[column]),
            nearest,
          )})`,
      ),
    );
  },
  normalize(scope, _, inputs) {
    const columns = scope.define(inputs);
    const [norm] = scope.define([`nullif(sqrt(${columns.map((x) => `${x} * ${x}`).join(" + ")}), 0)`]);
    return columns.map((x) => `(${x} / ${norm})`);
  },
  spherical({ builder }, { latitudeColumn }, columns) {
    const [longitude, latitude] = [columns[1 - latitudeColumn], columns[latitudeColumn]].map(
      (x) => `${x} * ${builder.formatNumber(RADIANS_PER_DEGREE)}`,
    );
    return [
      `(cos(${latitude}) * cos(${longitude}))`,
      `(cos(${latitude}) * sin(${longitude}))`,
      `sin(${latitude})`,
    ];
  },
};

export function applySteps(
  scope: Scope,
  steps: readonly PreprocessingStep[] = [],
  columns: string[],
): string[] {
  return steps.reduce((inputs, step) => STEP_BUILDERS[step.type](scope, step as never, inputs), columns);
}

/** A row's scaled coordinates. Each offset is clamped before it is multiplied, so that nothing overflows. */
export function buildScaledCoordinates(builder: SqlBuilder, scaling: Scaling, doubles: string[]): string[] {
  return getFeatureColumns(scaling).map((column) => {
    const factor = scaling.factors[column];
    const limit = Math.min(MAX_COORDINATE / factor, Number.MAX_VALUE);
    const offset = builder.subtractConstant(doubles[column], scaling.origins[column]);
    return `least(greatest(${offset}, ${builder.formatNumber(-limit)}), ${builder.formatNumber(limit)}) * ${builder.formatNumber(factor)}`;
  });
}
