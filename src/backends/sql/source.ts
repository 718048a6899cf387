import type { Progress } from "../../options/fit-options.ts";
import { type ColumnType, HASH_MODULUS, resolveDialect } from "./dialect.ts";
import type { Engine } from "./engines/engine.ts";
import { buildCategory, buildDouble, type InputColumn, maskNonFinite } from "./inputs.ts";
import { buildSelect, SqlBuilder } from "./sql-builder.ts";

/** A table name, optionally qualified with dots; the parts of such a name; or a query. */
export type From = string | readonly string[] | { sql: string };

/** The rows to fit. */
export interface Selection {
  from: From;
  columns: readonly string[];
  /** The column that holds each row's weight. */
  weights?: string;
  /** Cancels the running query. */
  signal?: AbortSignal;
}

export interface SourceOptions extends Selection {
  missingValues?: readonly number[];
  categorical?: readonly string[];
  impute?: boolean;
  onProgress?: (progress: Progress) => void;
}

/** The number of scans is not known in advance, so each completes this fraction of the remaining progress. */
const PROGRESS_FRACTION_PER_SCAN = 1 / 4;

/** Queries the types of the selected columns, if the engine can. It reads no row. */
export async function openSource(engine: Engine, options: SourceOptions): Promise<Source> {
  const { from, columns, weights, signal } = options;
  const builder = new SqlBuilder(resolveDialect(engine.dialect));
  const references = [...columns, ...(weights === undefined ? [] : [weights])].map(
    (name) => `source.${builder.quoteName(name)}`,
  );
  const table = `${formatTableReference(builder, from)} AS source`;
  signal?.throwIfAborted();
  const fields = await engine.describe?.(buildSelect(references, table), signal);
  const inputs = references.map((expression, index) => ({ expression, type: fields?.[index].type }));
  return new Source(engine, builder, table, inputs, options);
}

/**
 * The selected columns of a table, as every query reads them: doubles named x0, x1 and so on, and w for the weight.
 * A categorical column is passed through as c0, c1 and so on; its double is 0, or NULL if the cell is missing.
 */
export class Source {
  readonly builder: SqlBuilder;
  readonly options: SourceOptions;
  /** The aliases of the selected columns. */
  readonly columns: string[];
  /** Their types, if the engine reports them. */
  readonly types: (ColumnType | undefined)[];
  /** For each categorical column, its unconverted cells. */
  readonly categoryColumns: (InputColumn | undefined)[];
  /** `columns`, and the weight if there is one. */
  readonly fields: string[];
  /** A subquery of every row, missing or not. */
  readonly rows: string;
  readonly #engine: Engine;
  #scanCount = 0;

  constructor(
    engine: Engine,
    builder: SqlBuilder,
    table: string,
    inputs: InputColumn[],
    options: SourceOptions,
  ) {
    const { columns, categorical = [], impute, missingValues } = options;
    this.#engine = engine;
    this.builder = builder;
    this.options = options;
    this.columns = columns.map((_, index) => `x${index}`);
    this.types = columns.map((_, index) => inputs[index].type);
    this.categoryColumns = columns.map((name, index) =>
      categorical.includes(name)
        ? { expression: `c${index}`, type: this.types[index], missingValues }
        : undefined,
    );
    this.fields = this.isWeighted ? [...this.columns, "w"] : this.columns;
    const selected = inputs.map((input, index) => {
      if (index === columns.length) return `${buildDouble(builder, input)} AS w`;
      if (this.categoryColumns[index])
        return `CASE WHEN ${buildCategory(builder, { ...input, missingValues })} IS NOT NULL THEN ${builder.formatNumber(0)} END AS x${index}, ${input.expression} AS c${index}`;
      const double = buildDouble(builder, { ...input, missingValues });
      return `${impute ? maskNonFinite(builder, double) : double} AS x${index}`;
    });
    this.rows = builder.buildSubquery(selected, table);
  }

  get isWeighted(): boolean {
    return this.options.weights !== undefined;
  }

  /** The condition that a row is not missing. With `impute`, one cell is enough. */
  get usableCondition(): string {
    const conditions = this.columns.map((column) => this.builder.isFinite(column));
    return `(${conditions.join(this.options.impute ? " OR " : " AND ")})`;
  }

  /** A subquery of the rows that are not missing. */
  get usableRows(): string {
    return this.builder.buildSubquery(["*"], this.rows, [this.usableCondition]);
  }

  get positiveWeightConditions(): string[] {
    return this.isWeighted ? ["w > 0"] : [];
  }

  /** The aggregate of the rows' total weight. */
  get totalWeight(): string {
    return this.isWeighted ? "sum(w)" : "count(*)";
  }

  /** `double`, or NULL in a row of weight 0. */
  maskZeroWeight(double: string): string {
    return this.isWeighted ? `CASE WHEN w > 0 THEN ${double} END` : double;
  }

  buildWeightedSum(term: string): string {
    return this.isWeighted ? `sum(${term} * w)` : `sum(${term})`;
  }

  /**
   * An aggregate hash of the positive-weight rows. The checksums of disjoint groups add up, modulo `HASH_MODULUS`.
   * `conditions` must exclude any missing rows, since NULL may have a hash.
   */
  buildChecksum(...conditions: string[]): string {
    const { hash } = this.builder.dialect;
    if (!hash) return "0";
    const condition = [...conditions, ...this.positiveWeightConditions].join(" AND ");
    const sums = this.fields.map((field, index) => {
      const term = condition ? `CASE WHEN ${condition} THEN ${hash(field)} END` : hash(field);
      return `${2 * index + 1} * (coalesce(sum(${term}), 0) % ${HASH_MODULUS})`;
    });
    return `(${sums.join(" + ")}) % ${HASH_MODULUS}`;
  }

  async queryCells(sql: string): ReturnType<Engine["query"]> {
    const { signal, onProgress } = this.options;
    onProgress?.({
      stage: `scan ${this.#scanCount + 1}`,
      done: 1 - (1 - PROGRESS_FRACTION_PER_SCAN) ** this.#scanCount++,
    });
    signal?.throwIfAborted();
    const rows = await this.#engine.query(sql, signal);
    signal?.throwIfAborted();
    return rows;
  }

  async query(sql: string): Promise<number[][]> {
    return (await this.queryCells(sql)).map((row) => row.map(parseDouble));
  }
}

/** NULL becomes NaN. -0 becomes 0, so that no result depends on which of the two an aggregate saw first. */
export function parseDouble(cell: unknown): number {
  return Number(cell ?? Number.NaN) + 0;
}

/** What follows FROM. */
export function formatTableReference(builder: SqlBuilder, from: From): string {
  if (typeof from === "string") return builder.quoteName(...from.split("."));
  // The line break terminates a trailing comment.
  return "sql" in from ? `(${from.sql.replace(/;\s*(--.*\s*)?$/, "")}\n)` : builder.quoteName(...from);
}
