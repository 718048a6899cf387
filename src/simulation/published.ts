// The figures of Hamad, Younus, Muftah and Jaber, "Specify underlining distribution for clustering linearly
// separable data: normal and uniform distribution case".
import type { StudyMethod, StudySettings } from "./types.ts";

/** The paper's methods, in the order of its tables. */
export const STUDY_METHODS: readonly StudyMethod[] = ["kmeans", "normal", "uniform"];

/** The paper gives its group sizes. The centers and spreads are inferred from its tables. */
export const PAPER_SETTINGS: StudySettings = {
  sizes: [20, 50, 200],
  centers: [20, 40, 60],
  spread: 6,
  width: 20,
  seed: 1,
  repeats: 1000,
};

/** The misclassified values in Tables 1 to 3, by group size. */
const MISCLASSIFIED_COUNTS: Record<number, Record<StudyMethod, number> | undefined> = {
  20: { kmeans: 4, normal: 4, uniform: 2 },
  50: { kmeans: 13, normal: 14, uniform: 3 },
  200: { kmeans: 7, normal: 59, uniform: 4 },
};

/** The paper's overlap for a size and method; undefined where it has none, or the groups are not the paper's. */
export function getPublishedOverlap(
  settings: StudySettings,
  size: number,
  method: StudyMethod,
): number | undefined {
  const { centers, spread, width } = PAPER_SETTINGS;
  const hasPaperGroups =
    `${settings.centers}` === `${centers}` && settings.spread === spread && settings.width === width;
  const misclassifiedCount = hasPaperGroups ? MISCLASSIFIED_COUNTS[size]?.[method] : undefined;
  return misclassifiedCount === undefined ? undefined : misclassifiedCount / (size * centers.length);
}
