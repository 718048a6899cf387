import { getClassEdges } from "../../math/interval-statistics.ts";
import type { Closed } from "../../options/fit-options.ts";
import type { ColumnType, Dialect } from "./dialect.ts";

/** Up to this many cuts, a linear CASE is as fast as a binary search, and more readable. */
const MAX_LINEAR_SEARCH_CUTS = 12;

/** Builds SQL fragments in one dialect. Identifiers and literals enter a query only through this class. */
export class SqlBuilder {
  readonly dialect: Dialect;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  /** A quoted identifier, or a qualified one such as a schema and its table. */
  quoteName(...parts: readonly string[]): string {
    return parts.map((part) => this.dialect.quote?.(part) ?? `"${part.replaceAll('"', '""')}"`).join(".");
  }

  formatString(text: string): string {
    return this.dialect.string?.(text) ?? `'${text.replaceAll("'", "''")}'`;
  }

  /** A literal that the engine parses as exactly this double. */
  formatNumber(value: number): string {
    const text = String(value);
    return (Number.isFinite(value) && this.dialect.number?.(text)) || this.toDouble(`'${text}'`);
  }

  toDouble(expression: string, type: ColumnType = "number"): string {
    return `CAST(${this.dialect.conversions?.[type]?.(expression) ?? expression} AS ${this.dialect.double})`;
  }

  toText(expression: string): string {
    return `CAST(${expression} AS VARCHAR)`;
  }

  subtractConstant(double: string, value: number): string {
    return value === 0 ? double : `(${double} - ${this.formatNumber(value)})`;
  }

  isBetween(double: string, min: number, max: number): string {
    return `${double} BETWEEN ${this.formatNumber(min)} AND ${this.formatNumber(max)}`;
  }

  /** Not true for NULL, NaN or an infinity, however the engine orders NaN. */
  isFinite(double: string): string {
    return this.isBetween(double, -Number.MAX_VALUE, Number.MAX_VALUE);
  }

  /** The number of ascending `cuts` below a finite double. An equal cut counts too, unless `closed` is "right". */
  findInterval(double: string, cuts: number[], closed: Closed = "left"): string {
    const { array, hasWidthBucket } = this.dialect;
    if (array && hasWidthBucket && cuts.length > MAX_LINEAR_SEARCH_CUTS)
      return `width_bucket(${double}, ${array(getClassEdges(cuts, closed))})`;
    const operator = closed === "left" ? "<" : "<=";
    return buildSearch(
      cuts.length + 1,
      (index) => `${double} ${operator} ${this.formatNumber(cuts[index])}`,
      String,
    );
  }

  /** The item of `values` at the zero-based integer `index`. */
  getItem(values: readonly number[], index: string): string {
    if (values.every((value) => value === values[0])) return this.formatNumber(values[0]);
    if (this.dialect.array) return `${this.dialect.array(values)}[${index} + 1]`;
    return buildSearch(
      values.length,
      (position) => `${index} <= ${position}`,
      (position) => this.formatNumber(values[position]),
    );
  }

  buildSubquery(columns: readonly string[], from: string, conditions: readonly string[] = []): string {
    return `(${buildSelect(columns, from, conditions)}) AS step`;
  }

  /** A subquery that the optimizer does not inline, so that each of its columns is computed once. */
  buildFencedSubquery(columns: readonly string[], from: string, conditions: readonly string[] = []): string {
    return `(${buildSelect(columns, from, conditions)} ${this.dialect.fence ?? ""}) AS step`;
  }
}

export function buildSelect(
  columns: readonly string[],
  from: string,
  conditions: readonly string[] = [],
): string {
  const where = conditions.length > 0 ? ` WHERE ${conditions.join(" AND ")}` : "";
  return `SELECT ${columns.join(", ")} FROM ${from}${where}`;
}

/** The result at the first index below `count` whose condition holds. Conditions are monotonic, and the last is implied. */
function buildSearch(
  count: number,
  buildCondition: (index: number) => string,
  buildResult: (index: number) => string,
): string {
  const buildRange = (first: number, last: number, maxLinearCount: number): string => {
    if (first === last) return buildResult(first);
    if (last - first > maxLinearCount) {
      const middle = (first + last) >> 1;
      return `CASE WHEN ${buildCondition(middle)} THEN ${buildRange(first, middle, 2)} ELSE ${buildRange(middle + 1, last, 2)} END`;
    }
    const branches: string[] = [];
    for (let index = first; index < last; index++)
      branches.push(`WHEN ${buildCondition(index)} THEN ${buildResult(index)}`);
    return `CASE ${branches.join(" ")} ELSE ${buildResult(last)} END`;
  };
  return buildRange(0, count - 1, MAX_LINEAR_SEARCH_CUTS);
}
