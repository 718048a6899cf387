import { createInputError, formatQuantity, formatValue } from "../diagnostics/diagnostic.ts";
import { formatSuggestion } from "../diagnostics/suggest.ts";

const MAX_LISTED_NAMES = 20;
/** Bounds the quadratic cost of edit distances. */
const MAX_COMPARED_LENGTH = 100;

/** A unique, non-empty name for each column: an empty one becomes "column3", and a second "x" becomes "x_2". */
export function createUniqueNames(header: string[]): string[] {
  const trimmedNames = header.map((name) => name.trim().replace(/\s+/g, " "));
  const usedNames = new Set(trimmedNames);
  const copyCounts = new Map<string, number>();
  return trimmedNames.map((trimmedName, index) => {
    const baseName = trimmedName || `column${index + 1}`;
    let copyCount = copyCounts.get(baseName) ?? 0;
    let name: string;
    do name = ++copyCount === 1 ? baseName : `${baseName}_${copyCount}`;
    while (name !== trimmedName && usedNames.has(name));
    copyCounts.set(baseName, copyCount);
    usedNames.add(name);
    return name;
  });
}

const foldCase = (name: string): string => name.normalize("NFKC").trim().toLowerCase();
const foldSpacing = (name: string): string => foldCase(name).replace(/[\s_\-.()[\]\u200b]+/g, "");
const removeUnit = (name: string): string => name.replace(/(?<=\S) ?[([][^()[\]]*[)\]]$/, "");

/** The names that equal `query`, or else differ from it only in case, in spacing, or by a unit in brackets. */
export function findMatchingNames(query: string, names: readonly string[]): string[] {
  if (names.includes(query)) return [query];
  for (const fold of [foldCase, foldSpacing]) {
    const foldedQuery = fold(query);
    const matches = names.filter((name) => fold(name) === foldedQuery);
    if (matches.length > 0) return matches;
  }
  return names.filter((name) => foldSpacing(removeUnit(name)) === foldSpacing(query));
}

/** The index of the name that `query` matches, or numbers from 1. `noun` is "column" or "sheet", and `owner` the file. */
export function findNameIndex(query: string, names: readonly string[], noun: string, owner: string): number {
  const matches = findMatchingNames(query, names);
  if (matches.length === 1) return names.indexOf(matches[0]);
  if (matches.length > 1) {
    throw createInputError(
      "AMBIGUOUS_NAME",
    )`${formatValue(query)} matches ${formatQuantity(matches.length, noun)} of ${owner}: ${formatNames(matches)}. Spell one exactly.`;
  }
  if (/^[1-9]\d*$/.test(query) && Number(query) <= names.length) return Number(query) - 1;
  throw createInputError(
    `UNKNOWN_${noun.toUpperCase()}`,
  )`${owner} has no ${noun} ${formatValue(query)}.${suggestName(query, names)} It has ${formatNames(names)}.`;
}

/** ` Did you mean "x"?`, or an empty string. */
export function suggestName(query: string, names: readonly string[]): string {
  const truncate = (name: string): string => name.slice(0, MAX_COMPARED_LENGTH);
  return formatSuggestion(truncate(query), names.map(truncate));
}

/** The names in quotes, truncated where there are many. */
export function formatNames(names: readonly string[]): string {
  const suffix = names.length > MAX_LISTED_NAMES ? ` and ${names.length - MAX_LISTED_NAMES} more` : "";
  return names.slice(0, MAX_LISTED_NAMES).map(formatValue).join(", ") + suffix;
}
