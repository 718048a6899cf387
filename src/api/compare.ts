import type { Data, Dataset } from "../data/dataset.ts";
import { isIterable, validateLength } from "../data/read-column.ts";
import { readDataset } from "../data/read-dataset.ts";
import {
  createDiagnostic,
  type Diagnostic,
  formatQuantity,
  InputError,
  option,
} from "../diagnostics/diagnostic.ts";
import { type Evaluation, evaluate } from "../evaluation/evaluate.ts";
import { calinskiHarabasz, daviesBouldin } from "../evaluation/indices.ts";
import { encodeClasses, type Labels } from "../evaluation/labels.ts";
import { SILHOUETTE_SAMPLE, silhouette } from "../evaluation/silhouette.ts";
import type { Variant } from "../methods/method.ts";
import type { RowOf } from "../methods/option-types.ts";
import { CLUSTER_METHODS, listMethodNames, METHODS } from "../methods/registry.ts";
import { getVariant, resolveVariant, selectMethod, validateMethodName } from "../methods/resolve-options.ts";
import type { Clustering } from "../models/clustering.ts";
import { isNameList } from "../options/common.ts";
import type { CommonOptions, PreprocessingOptions, Progress } from "../options/fit-options.ts";
import { createRule } from "../options/spec.ts";
import { validateOptions } from "../options/validate.ts";
import { clusterDataset } from "../pipeline/cluster-dataset.ts";
import { prepareData } from "../pipeline/preprocess.ts";

/** The options of `compare`. Without `k`, it is the number of true classes, or else what `auto` finds. */
export interface CompareOptions<Row = never> extends CommonOptions<string, Row>, PreprocessingOptions {
  /** Each row's true class. */
  truth?: Labels;
  /** The methods to run, however long they take. Default: all that apply and are fast enough. */
  methods?: readonly string[];
}

/** One method's result, without its per-row fields (`predict` gives the labels), and its scores. */
export interface ComparedMethod extends Omit<Clustering, "labels" | "strengths" | "tree"> {
  /** The requested method. For "auto", `method` is the one that it selected. */
  name: string;
  /** From -1 to 1; higher is better. The three scores exclude noise, and are absent for a single cluster. */
  silhouette?: number;
  /** Higher is better. */
  calinskiHarabasz?: number;
  /** Lower is better. */
  daviesBouldin?: number;
  /** With the option `truth`. */
  evaluation?: Evaluation;
}

/** A method that cannot run on the data, or is too slow at its size. `reason` is the rendered `parts`. */
export interface SkippedMethod extends Pick<Diagnostic, "code" | "parts"> {
  name: string;
  reason: string;
}

/** The result of `compare`. */
export interface Comparison {
  /** The number of clusters that was requested from every method that accepts one. */
  k: number;
  /** Best first: by overlap with `truth`, or else by explained variance. Those with another k are last. */
  methods: ComparedMethod[];
  skipped: SkippedMethod[];
  notes: string[];
  diagnostics: Diagnostic[];
}

type Scorer = (fit: Clustering) => Pick<ComparedMethod, "silhouette" | "calinskiHarabasz" | "daviesBouldin">;

/** The usual number of classes on a map. */
const FALLBACK_K = 5;

const OPTION_RULES = {
  ...CLUSTER_METHODS.commonOptions,
  truth: createRule("a list with a class for each row", isIterable),
  methods: createRule("a list of distinct method names", (names) => isNameList(names) && names.length > 0),
};

/**
 * Runs every method that applies to the data with the same k, and scores each result.
 *
 * @example
 * compare(values, { k: 3, truth: species }).methods[0].name; // the method with the least overlap
 */
export function compare<Input extends Data>(data: Input, options?: CompareOptions<RowOf<Input>>): Comparison {
  const validated = validateOptions<CompareOptions>(OPTION_RULES, options, "{ k: 3 }");
  const { truth: givenTruth, methods, k: requestedK, onProgress, columns, weights, ...shared } = validated;
  for (const name of methods ?? []) validateMethodName(name, CLUSTER_METHODS);
  const dataset = readDataset(data, validated);
  const truth = givenTruth && Array.from(givenTruth);
  if (truth) validateLength("truth", truth.length, dataset.rowCount);

  const diagnostics: Diagnostic[] = [];
  const { score, metric, columnCount } = createScorer(dataset, shared, diagnostics);
  // Every method gets the same metric, so that their sums of squares are comparable.
  const runMethod = (methodOptions: object): Clustering =>
    clusterDataset(dataset, selectMethod({ ...shared, metric, ...methodOptions }, CLUSTER_METHODS));
  const k = selectK(requestedK, truth, () => runMethod({ k: requestedK }).k, diagnostics);
  if (columnCount > 1 && dataset.rowCount > SILHOUETTE_SAMPLE) {
    diagnostics.push(
      createDiagnostic(
        "SAMPLED_SCORES",
      )`The silhouettes are from a sample of about ${formatQuantity(SILHOUETTE_SAMPLE, "row")}.`,
    );
  }

  const names = methods ?? listMethodNames(columnCount);
  const results: ComparedMethod[] = [];
  const skipped: SkippedMethod[] = [];
  let firstError: InputError | undefined;
  for (const [index, name] of names.entries()) {
    const skip = ({ code, parts, message }: Diagnostic): number =>
      skipped.push({ name, reason: message, code, parts });
    const reportProgress = ({ done }: Pick<Progress, "done">): void =>
      onProgress?.({ stage: name, done: (index + done) / names.length });
    reportProgress({ done: 0 });
    const { maxRowsInCompare = Number.POSITIVE_INFINITY, clusterCount } =
      getVariant(METHODS[name], columnCount)?.tags ?? {};
    if (!methods && dataset.rowCount > maxRowsInCompare) {
      skip(
        createDiagnostic(
          "TOO_SLOW",
        )`It is slow above ${formatQuantity(maxRowsInCompare, "row")}. To run it anyway, list it in ${option("methods")}.`,
      );
      continue;
    }
    try {
      const fit = runMethod({
        method: name,
        k: clusterCount === "inferred" ? undefined : k,
        onProgress: reportProgress,
      });
      const { labels, strengths, tree, ...fields } = fit;
      results.push({ name, ...fields, ...score(fit), ...(truth && { evaluation: evaluate(labels, truth) }) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      firstError ??= error;
      skip(error);
    }
  }
  // If every method rejects the data, the data is invalid.
  if (results.length === 0) throw firstError;
  onProgress?.({ stage: "done", done: 1 });
  return {
    k,
    methods: results.sort(createComparator(k)),
    skipped,
    notes: diagnostics.map(({ message }) => message),
    diagnostics,
  };
}

/** Scores labels in the space that the options define, which is the same for every method. */
function createScorer(
  data: Dataset,
  shared: Pick<CompareOptions, keyof PreprocessingOptions | "seed" | "standardize">,
  diagnostics: Diagnostic[],
): { score: Scorer; metric: CompareOptions["metric"]; columnCount: number } {
  const selection = selectMethod({ ...shared, method: "kmeans" }, CLUSTER_METHODS);
  const { options, variantName } = resolveVariant(selection, data.columns.length);
  const { tags } = selection.method.multivariate as Variant;
  const { features } = prepareData(data, options, tags, diagnostics);
  const { origins, factors } = features.scaling;
  // After preprocessing, the columns are scaled here, since indicators and unit vectors must not be standardized.
  const isPrescaled = features.steps.length > 0;
  const columns = features.data.columns.map((column, j) =>
    isPrescaled ? Float64Array.from(column, (value) => (value - origins[j]) * factors[j]) : column,
  );
  const table = Object.fromEntries(columns.entries());
  const standardize = !isPrescaled && (shared.standardize ?? true);
  const score: Scorer = ({ labels, sizes }) =>
    sizes.filter((size) => size > 0).length > 1
      ? {
          silhouette: silhouette(table, labels, { standardize, seed: shared.seed }),
          calinskiHarabasz: calinskiHarabasz(table, labels, { standardize }),
          daviesBouldin: daviesBouldin(table, labels, { standardize }),
        }
      : {};
  const metric = features.metric === "euclidean" ? shared.metric : features.metric;
  return { score, metric, columnCount: variantName === "univariate" ? 1 : Math.max(columns.length, 2) };
}

function selectK(
  requested: CompareOptions["k"],
  truth: Labels | undefined,
  findK: () => number,
  diagnostics: Diagnostic[],
): number {
  if (typeof requested === "number") return requested;
  const classCount = truth && requested === undefined ? encodeClasses(truth).names.length : 0;
  if (classCount > 1) {
    diagnostics.push(
      createDiagnostic("K_FROM_TRUTH")`${option("k", classCount)} is the number of true classes.`,
    );
    return classCount;
  }
  const k = findK();
  diagnostics.push(
    k > 1
      ? createDiagnostic("K_SELECTED")`${option("k", k)} is the number of groups that were found.`
      : createDiagnostic(
          "NO_CLUSTERS",
        )`No separate groups were found, so the methods are compared at ${option("k", FALLBACK_K)}. Set ${option("k")} for another number.`,
  );
  return k > 1 ? k : FALLBACK_K;
}

/** More clusters always explain more, so a method with another number than k is ranked after the others. */
function createComparator(k: number): (a: ComparedMethod, b: ComparedMethod) => number {
  const getOverlap = ({ evaluation }: ComparedMethod): number => evaluation?.overlap ?? 0;
  // Methods that find the same clusters keep the registry's order, whatever their rounding error.
  const getExplained = ({ explained }: ComparedMethod): number => Math.round(explained * 1e12);
  return (a, b) =>
    Number(a.k !== k) - Number(b.k !== k) ||
    getOverlap(a) - getOverlap(b) ||
    getExplained(b) - getExplained(a);
}
