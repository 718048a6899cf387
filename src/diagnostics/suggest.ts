import { formatValue } from "./diagnostic.ts";

/** Up to 3 known names of which `name` could be a misspelling, nearest first. */
export function findNearestNames(name: string, knownNames: readonly string[]): string[] {
  const query = name.toLowerCase();
  const containsQuery = (other: string): boolean => query.length > 2 && other.toLowerCase().includes(query);
  return knownNames
    .map((other) => ({ other, distance: computeEditDistance(query, other.toLowerCase()) }))
    .filter(({ other, distance }) => distance <= Math.max(1, query.length / 3) || containsQuery(other))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, 3)
    .map(({ other }) => other);
}

/** ` Did you mean "x"?`, or an empty string if no known name is similar. */
export function formatSuggestion(name: string, knownNames: readonly string[]): string {
  const nearest = findNearestNames(name, knownNames);
  return nearest.length > 0 ? ` Did you mean ${nearest.map(formatValue).join(" or ")}?` : "";
}

/** Levenshtein distance. */
function computeEditDistance(source: string, target: string): number {
  let previousRow = Array.from({ length: target.length + 1 }, (_, index) => index);
  for (let i = 0; i < source.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < target.length; j++) {
      row.push(
        Math.min(row[j] + 1, previousRow[j + 1] + 1, previousRow[j] + Number(source[i] !== target[j])),
      );
    }
    previousRow = row;
  }
  return previousRow[target.length];
}
