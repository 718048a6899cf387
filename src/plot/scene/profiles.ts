import { createInputError, formatQuantity, value } from "../../diagnostics/diagnostic.ts";
import type { ClusterProfile, ColumnProfile } from "../../evaluation/profiles.ts";
import { createCompactFormatter, formatPercent } from "../../format/numbers.ts";
import { getClusterColors, resolveClusterColors } from "../draw/colors.ts";

/** The most distinctive columns of each cluster. */
export interface ProfilesScene {
  kind: "profiles";
  panels: {
    /** The cluster's index among all the profiles, which selects its color. */
    index: number;
    label: string;
    name: string;
    detail: string;
    bars: ProfileBar[];
  }[];
  clusterCount: number;
  colors: readonly string[];
}

interface ProfileBar {
  label: string;
  /** From -1 to 1. */
  effectSize: number;
  /** The cluster's median or frequency, and that of all rows. */
  detail: string;
}

export interface ProfilesSceneOptions {
  /** The maximum number of columns for each cluster. Default 5. */
  maxColumns?: number;
  /** The color of each cluster. The default is the categorical colors of `plot`. */
  colors?: readonly string[];
}

const MAX_PANEL_COUNT = 24;

export function buildProfilesScene(
  profiles: readonly ClusterProfile<unknown>[],
  { maxColumns = 5, colors }: ProfilesSceneOptions = {},
): ProfilesScene {
  if (
    !Array.isArray(profiles as unknown) ||
    profiles.length === 0 ||
    !profiles.every((profile) => Array.isArray(profile?.columns))
  )
    throw createInputError(
      "INVALID_RESULT",
    )`profiles must be a non-empty result of describeClusters(); received ${value(profiles)}.`;
  const largest = new Set(
    profiles.toSorted((first, second) => second.size - first.size).slice(0, MAX_PANEL_COUNT),
  );
  const panels = profiles
    .map(({ label, name, size, fraction, columns }, index) => ({
      index,
      label: String(label),
      name,
      detail: `${formatQuantity(size, "row")} (${formatPercent(fraction)})`,
      bars: columns.flatMap(createBar).slice(0, maxColumns),
    }))
    .filter(({ index }) => largest.has(profiles[index]));
  return {
    kind: "profiles",
    panels,
    clusterCount: profiles.length,
    colors: resolveClusterColors(colors, profiles.length) ?? getClusterColors(profiles.length, false),
  };
}

function createBar(column: ColumnProfile): ProfileBar[] {
  const { name, effectSize } = column;
  if (!Number.isFinite(effectSize)) return [];
  if (column.type === "categorical") {
    return column.categories.slice(0, 1).map((category) => ({
      label: `${name} = ${category.value}`,
      effectSize,
      detail: `${formatPercent(category.fraction, 0)} vs ${formatPercent(category.overallFraction, 0)}`,
    }));
  }
  const medians = [column.median, column.overall.median];
  if (!medians.every(Number.isFinite)) return [];
  return [{ label: name, effectSize, detail: medians.map(createCompactFormatter(medians, 4)).join(" vs ") }];
}
