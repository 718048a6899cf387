import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  formatValue,
  option,
} from "../../diagnostics/diagnostic.ts";
import type { Table } from "../open.ts";
import { LocationCounter, type RowLocations } from "../row-locations.ts";
import { ROW_STATE, type SummaryRowCandidate } from "../types.ts";
import { matchGrandTotals } from "./grand-total.ts";
import { confirmLabeledTotals, findDataEnd } from "./labeled.ts";
import { isBareLabel, isMeanLabel } from "./labels.ts";
import { ColumnMatcher, type SummaryMatch } from "./match.ts";
import { matchSubtotals } from "./subtotals.ts";

/** A match is conclusive up to the first chance, and an error that asks the user up to the second. */
const CONCLUSIVE_CHANCE = 0.001;
const AMBIGUOUS_CHANCE = 0.03;
/** An exact sum of this many terms is ambiguous however small its numbers are. */
const AMBIGUOUS_TERM_COUNT = 10;
/** An exact sum of this many terms gets at least a note. */
const NOTED_TERM_COUNT = 3;
/** Up to this size, every numeric column is tested, so that the outcome does not depend on the chosen ones. */
const MAX_CELLS_FOR_ALL_COLUMNS = 200_000;
const MAX_TESTED_COLUMNS = 16;
const MAX_SUBTOTAL_LEVELS = 4;
const ROW_NOUNS = { total: "totals row", statistic: "summary row", footnote: "footnote" } as const;

export interface SummaryRowInput {
  locations: RowLocations;
  candidates: SummaryRowCandidate[];
  /** Has the rows that fail `where`, and receives the summary rows. */
  states: Uint8Array;
  /** The numeric columns that were requested. */
  columns: Float64Array[];
  /** Every numeric column, at the cost of another pass over the file. */
  readAllColumns(): Promise<Float64Array[]>;
}

/** Marks the totals, statistics and footnotes in `input.states`. Throws on a row that may or may not be one. */
export async function markSummaryRows(table: Table, input: SummaryRowInput): Promise<Diagnostic[]> {
  if (table.options.totals === "keep") return [];
  const isSmall = input.states.length * table.columnNames.length <= MAX_CELLS_FOR_ALL_COLUMNS;
  const columns =
    isSmall && table.columnNames.length > input.columns.length ? await input.readAllColumns() : [];
  return new SummaryRowFinder(table, input, columns.length > 0 ? columns : input.columns).markRows(isSmall);
}

class SummaryRowFinder {
  private readonly table: Table;
  private readonly input: SummaryRowInput;
  private readonly columns: Float64Array[];
  private readonly skipsAmbiguous: boolean;
  private readonly dataEnd: number;
  private readonly labeledTotals: SummaryRowCandidate[];
  private readonly summaryRows = new Map<number, SummaryRowCandidate["kind"]>();
  private readonly ambiguities: { rows: number[]; reason: string }[] = [];
  private readonly diagnostics: Diagnostic[] = [];
  private hasGrandTotal = false;

  constructor(table: Table, input: SummaryRowInput, columns: Float64Array[]) {
    this.table = table;
    this.input = input;
    this.columns = columns;
    this.skipsAmbiguous = table.options.totals === "skip";
    const { candidates, states } = input;
    this.dataEnd = findDataEnd(candidates, columns, states.length);
    // If it also occurs among the data, "Average" is a grade.
    const isGrade = candidates.some(({ row, label }) => row < this.dataEnd && isMeanLabel(label));
    this.labeledTotals = candidates.filter(
      ({ kind, label }) => kind === "total" && !(isGrade && isMeanLabel(label)),
    );
  }

  async markRows(hasAllColumns: boolean): Promise<Diagnostic[]> {
    const { candidates, states } = this.input;
    const { summaryRows, dataEnd } = this;
    if (dataEnd === 0) return [];
    const closingRows = candidates.filter(({ kind, row }) => kind !== "total" && row >= dataEnd);
    for (const { row, kind } of closingRows) summaryRows.set(row, kind);
    let inconclusive = this.applyConclusiveMatches(false);
    await this.applyLabels(hasAllColumns);
    // A total may add up only without the aggregates that `where` removes.
    if (states.includes(ROW_STATE.filtered) && !this.hasGrandTotal)
      inconclusive = this.applyConclusiveMatches(true) ?? inconclusive;
    if (inconclusive && !this.hasTotal()) this.applyInconclusiveMatch(inconclusive);
    const statistic = closingRows.find(({ kind }) => kind === "statistic");
    if (statistic && !this.hasTotal(dataEnd))
      this.addAmbiguity(
        [statistic.row],
        `is labeled ${formatValue(statistic.label)}, as a summary row would be`,
      );

    // `where` may select the totals themselves.
    if (states.every((state, row) => state !== ROW_STATE.data || summaryRows.has(row))) return [];
    for (const { rows, reason } of this.skipsAmbiguous ? [] : this.ambiguities) {
      const dataRows = rows.filter((row) => states[row] === ROW_STATE.data);
      if (dataRows.length === 0) continue;
      throw createInputError(
        "AMBIGUOUS_TOTAL",
      )`${this.table.name}, ${this.formatRows(dataRows)}: ${dataRows.length > 1 ? "each" : "the"} row ${reason}. Set ${option("totals", "skip")} to exclude such rows, or ${option("totals", "keep")} to read them as data.`;
    }
    for (const row of summaryRows.keys()) states[row] = ROW_STATE.summary;
    for (const [kind, noun] of Object.entries(ROW_NOUNS)) {
      const rows = [...summaryRows.keys()].filter((row) => summaryRows.get(row) === kind);
      if (rows.length === 0) continue;
      this.diagnostics.push(
        createDiagnostic(
          kind === "footnote" ? "SKIPPED_FOOTNOTES" : "SKIPPED_TOTALS",
        )`Skipped ${formatQuantity(rows.length, noun)} (${this.formatRows(rows)}); ${option("totals", "keep")} reads such rows as data.`,
      );
    }
    return this.diagnostics;
  }

  /** Applies matches from the lowest level of subtotals up to a grand total. Returns the best one that is inconclusive. */
  private applyConclusiveMatches(excludesFiltered: boolean): SummaryMatch | undefined {
    for (let level = 0; level < MAX_SUBTOTAL_LEVELS && !this.hasGrandTotal; level++) {
      const match = this.findBestMatch(excludesFiltered);
      if (!match) return undefined;
      // Subtotals make a grand total likely.
      const isExpected =
        match.kind === "sum" &&
        this.hasTotal() &&
        (match.chance <= AMBIGUOUS_CHANCE || match.exactTermCount > 0);
      if (match.chance > CONCLUSIVE_CHANCE && !isExpected) return match;
      this.applyMatch(match);
    }
    return undefined;
  }

  private applyMatch({ kind, rows, outerRows }: SummaryMatch): void {
    for (const row of rows) this.summaryRows.set(row, "total");
    this.hasGrandTotal = kind !== "subtotals";
    const unlabeledRows = outerRows.filter(
      (row) => !this.labeledTotals.some((candidate) => candidate.row === row),
    );
    this.addAmbiguity(
      unlabeledRows,
      `lies beyond the total in ${this.formatRows(rows)}, and is not included in it`,
    );
  }

  private applyInconclusiveMatch(match: SummaryMatch): void {
    const { kind, rows, chance, exactTermCount } = match;
    const isAmbiguous = chance <= AMBIGUOUS_CHANCE || exactTermCount >= AMBIGUOUS_TERM_COUNT;
    if (!isAmbiguous && exactTermCount < NOTED_TERM_COUNT) return;
    const description = kind === "subtotals" ? "the sum of adjacent rows" : `the ${kind} of the other rows`;
    if (isAmbiguous || this.skipsAmbiguous) {
      this.addAmbiguity(rows, `holds ${description}, so it may be a summary row`);
      this.applyMatch(match);
      this.applyConclusiveMatches(true);
    } else if (this.input.states[rows[0]] === ROW_STATE.data) {
      this.diagnostics.push(
        createDiagnostic(
          "POSSIBLE_TOTAL",
        )`Kept ${this.formatRows(rows)}, which holds ${description}; ${option("totals", "skip")} excludes it.`,
      );
    }
  }

  /** The match that is least likely by chance. Columns are independent evidence, and so is a label. */
  private findBestMatch(excludesFiltered: boolean): SummaryMatch | undefined {
    const columns = this.maskRows(this.columns.slice(0, MAX_TESTED_COLUMNS), excludesFiltered);
    const combined = new Map<string, SummaryMatch>();
    for (const values of columns) {
      const matcher = new ColumnMatcher(values, columns.length);
      const matches = [
        ...matchGrandTotals(matcher),
        ...matchSubtotals(matcher, 1),
        ...matchSubtotals(matcher, -1),
      ];
      // Where two matches of a column share a key, the stronger one comes last and stays.
      const byKey = new Map(
        matches
          .sort((a, b) => b.chance - a.chance)
          .map((match) => [String(match.kind === "subtotals" ? match.rows : match.rows[0]), match]),
      );
      for (const [key, match] of byKey) combined.set(key, mergeMatches(combined.get(key), match));
    }
    const labeledRows = new Set(this.labeledTotals.map(({ row }) => row));
    for (const match of combined.values())
      if (match.outerRows.length === 0 && labeledRows.has(match.rows[0]) && match.chance < 1)
        match.chance *= CONCLUSIVE_CHANCE;
    return [...combined.values()].sort((a, b) => a.chance - b.chance)[0];
  }

  /** A company can be called Total, so a label is not enough: the numbers must add up too. */
  private async applyLabels(hasAllColumns: boolean): Promise<void> {
    const { labeledTotals, summaryRows, dataEnd } = this;
    if (labeledTotals.length === 0) return;
    const confirm = (columns: Float64Array[]): Set<SummaryRowCandidate> =>
      confirmLabeledTotals(labeledTotals, this.maskRows(columns, false), dataEnd, summaryRows);
    // "Total" alone deserves a second pass; "Total Recall" among films does not, unless it comes last.
    const isPlausible = ({ label, row }: SummaryRowCandidate): boolean =>
      row >= dataEnd || isBareLabel(label);
    let confirmed = confirm(this.columns);
    for (const candidate of labeledTotals)
      if (this.skipsAmbiguous && !candidate.isWeak) confirmed.add(candidate);
    const findDoubtful = (): SummaryRowCandidate[] =>
      labeledTotals.filter(
        (candidate) => !candidate.isWeak && isPlausible(candidate) && !confirmed.has(candidate),
      );
    if (!hasAllColumns && findDoubtful().length > 0)
      confirmed = confirm([...this.columns, ...(await this.input.readAllColumns())]);
    for (const { row } of confirmed) summaryRows.set(row, "total");

    const isClosingBlock = labeledTotals[0].row >= dataEnd;
    for (const { row, label } of findDoubtful().filter(({ label }) => isClosingBlock && isBareLabel(label))) {
      summaryRows.set(row, "total");
      if (this.input.columns.some((values) => !Number.isNaN(values[row])))
        this.addAmbiguity(
          [row],
          `is labeled ${formatValue(label)}, but its numbers do not summarize the rows above`,
        );
    }
    const kept = findDoubtful().filter(
      ({ row }) => !summaryRows.has(row) && this.input.states[row] === ROW_STATE.data,
    );
    if (kept.length === 0) return;
    this.diagnostics.push(
      createDiagnostic(
        "POSSIBLE_TOTAL",
      )`Kept ${formatQuantity(kept.length, "row")} labeled like ${formatValue(kept[0].label)} (${this.formatRows(kept.map(({ row }) => row))}) whose numbers are not sums; ${option("totals", "skip")} excludes such rows.`,
    );
  }

  /** Records rows that are an error by default, and are skipped with `totals: "skip"`. */
  private addAmbiguity(rows: number[], reason: string): void {
    for (const row of rows) if (!this.summaryRows.has(row)) this.summaryRows.set(row, "total");
    this.ambiguities.push({ rows, reason });
  }

  private hasTotal(firstRow = 0): boolean {
    return [...this.summaryRows].some(([row, kind]) => kind === "total" && row >= firstRow);
  }

  /** The columns with NaN in the summary rows found so far, and optionally in the filtered rows. */
  private maskRows(columns: Float64Array[], excludesFiltered: boolean): Float64Array[] {
    if (this.summaryRows.size === 0 && !excludesFiltered) return columns;
    const { states } = this.input;
    return columns.map((values) => {
      const masked = excludesFiltered
        ? values.map((value, row) => (states[row] === ROW_STATE.data ? value : Number.NaN))
        : values.slice();
      for (const row of this.summaryRows.keys()) masked[row] = Number.NaN;
      return masked;
    });
  }

  private formatRows(rows: number[]): string {
    const locations = rows.toSorted((a, b) => a - b).map((row) => this.input.locations.getLocation(row));
    return new LocationCounter(locations).formatLocations(this.table.reader.locationUnit);
  }
}

function mergeMatches(first: SummaryMatch | undefined, second: SummaryMatch): SummaryMatch {
  if (!first) return second;
  const rows = new Set([...first.rows, ...second.rows]);
  return {
    kind: first.kind === "mean" ? second.kind : first.kind,
    rows: [...rows],
    chance: Math.min(first.chance, 1) * Math.min(second.chance, 1),
    exactTermCount: Math.max(first.exactTermCount, second.exactTermCount),
    outerRows: [...new Set([...first.outerRows, ...second.outerRows])].filter((row) => !rows.has(row)),
  };
}
