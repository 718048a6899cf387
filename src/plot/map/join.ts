// Joins the rows of a table to map features by key.
import { greatest } from "d3-array";
import { MISSING_LABEL } from "../../data/labels.ts";
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  option,
  value,
} from "../../diagnostics/diagnostic.ts";
import { formatSuggestion } from "../../diagnostics/suggest.ts";
import type { MapFeature } from "./features.ts";

/** The name of a property, "id" for the feature's id, or an accessor. */
export type FeatureKey = string | ((feature: MapFeature) => unknown);

export interface Join {
  features: MapFeature[];
  /** The label of each feature. */
  labels: number[];
  diagnostics: Diagnostic[];
}

const EXAMPLE_COUNT = 3;

/** Joins to the layer and the feature key that match the most distinct keys. */
export function joinByKey(
  layers: MapFeature[][],
  keys: unknown[],
  labels: ArrayLike<number>,
  featureKey?: FeatureKey,
): Join {
  const labelsByKey = indexLabels(keys, labels);
  const findKey = createKeyMatcher([...labelsByKey.keys()]);
  const candidates = layers.flatMap((features) =>
    listKeyAccessors(features, featureKey).map((getKey) => {
      const featureKeys = features.map((feature) => toKeyText(getKey(feature)));
      const matches = featureKeys.map(findKey);
      return {
        features,
        featureKeys,
        matches,
        matchedKeys: new Set(matches.filter((key) => key !== undefined)),
      };
    }),
  );
  const best = greatest(candidates, ({ matchedKeys }) => matchedKeys.size);
  if (!best && typeof featureKey === "string") {
    const names = listPropertyNames(layers.flat());
    throw createInputError(
      "INVALID_OPTION",
    )`${option("featureKey")} must be "id" or one of the properties ${value(names)}; received ${value(featureKey)}.${formatSuggestion(featureKey, names)}`;
  }
  const unmatchedKeys = [...labelsByKey.keys()].filter((key) => !best?.matchedKeys.has(key));
  const examples = value(unmatchedKeys.slice(0, EXAMPLE_COUNT));
  if (!best?.matchedKeys.size)
    throw createInputError(
      "NO_MATCHING_KEYS",
    )`No key of the table, such as ${examples}, matches a feature, whose keys are like ${value(best?.featureKeys.slice(0, EXAMPLE_COUNT) ?? [])}. Check the key column and ${option("featureKey")}.`;

  const unmatchedFeatureCount = best.matches.filter((key) => key === undefined).length;
  const keylessCount = keys.filter((key) => toKeyText(key) === "").length;
  const diagnostics = [
    unmatchedKeys.length > 0 &&
      createDiagnostic(
        "UNMATCHED_KEYS",
      )`The map has no feature for ${formatQuantity(unmatchedKeys.length, "key")} of the table, such as ${examples}.`,
    keylessCount > 0 &&
      createDiagnostic("MISSING_KEYS")`The map omits ${formatQuantity(keylessCount, "row")} without a key.`,
    unmatchedFeatureCount > 0 &&
      createDiagnostic(
        "UNMATCHED_FEATURES",
      )`The table has no row for ${formatQuantity(unmatchedFeatureCount, "feature")} of the map.`,
  ];
  return {
    features: best.features,
    labels: best.matches.map((key) => labelsByKey.get(key as string) ?? MISSING_LABEL),
    diagnostics: diagnostics.filter((diagnostic) => diagnostic !== false),
  };
}

/** A key may repeat only if its rows agree, since a feature has one color. */
function indexLabels(keys: unknown[], labels: ArrayLike<number>): Map<string, number> {
  const labelsByKey = new Map<string, number>();
  keys.map(toKeyText).forEach((key, row) => {
    const previous = labelsByKey.get(key) ?? MISSING_LABEL;
    if (key !== "" && previous === MISSING_LABEL) labelsByKey.set(key, labels[row]);
    else if (key !== "" && labels[row] !== MISSING_LABEL && labels[row] !== previous)
      throw createInputError(
        "DUPLICATE_KEY",
      )`The key ${value(key)} repeats in ${{ row }} with a different class. A map needs one row for each key: filter or aggregate the table.`;
  });
  return labelsByKey;
}

/** Returns the table key that equals a feature key or, failing that, the only one with the same normalized form. */
function createKeyMatcher(keys: string[]): (featureKey: string) => string | undefined {
  const exactKeys = new Set(keys);
  const groups = Map.groupBy(keys, normalizeKey);
  return (featureKey) => {
    if (exactKeys.has(featureKey)) return featureKey;
    const group = groups.get(normalizeKey(featureKey));
    return group?.length === 1 ? group[0] : undefined;
  };
}

/** Spreadsheets drop the leading zeros of a code, and pandas appends ".0" if its column has an empty cell. */
function normalizeKey(key: string): string {
  return key
    .replace(/^0*(\d+)(?:\.0+)?$/, "$1")
    .normalize()
    .toLowerCase();
}

function toKeyText(key: unknown): string {
  return Number.isNaN(key) ? "" : String(key ?? "").trim();
}

function listKeyAccessors(
  features: MapFeature[],
  featureKey?: FeatureKey,
): ((feature: MapFeature) => unknown)[] {
  if (typeof featureKey === "function") return [featureKey];
  const names = listPropertyNames(features).filter((name) => name === (featureKey ?? name));
  return [
    ...((featureKey ?? "id") === "id" && features.some(({ id }) => id !== undefined)
      ? [({ id }: MapFeature) => id]
      : []),
    ...names.map(
      (name) =>
        ({ properties }: MapFeature) =>
          properties?.[name],
    ),
  ];
}

function listPropertyNames(features: MapFeature[]): string[] {
  return [...new Set(features.flatMap(({ properties }) => Object.keys(properties ?? {})))];
}
