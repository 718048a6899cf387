// A label is computed in stages, such as coordinates, costs and their minimum. A scope names the results of each stage.
import { sumBy } from "../../math/arrays.ts";
import type { FunctionalSyntax } from "./functional-syntax.ts";
import type { SqlBuilder } from "./sql-builder.ts";

export interface Scope {
  readonly builder: SqlBuilder;
  /** Whether each stage is one lambda, which Trino compiles to one JVM method of at most 64 kB. */
  readonly usesVariables?: boolean;
  /** Returns an expression for each of `values`, which later stages may repeat. */
  define(values: readonly string[]): string[];
}

/** A longer expression uses variables. Up to this length the inlined form is more portable, and no slower. */
const MAX_INLINE_LENGTH = 20_000;

class InlineLimitExceeded extends Error {}

/** Whether an earlier stage has defined the value. */
const isName = (value: string): boolean => /^distcut_[\w.]+(\[\d+\])?$/.test(value);

/** Adds a subquery for each stage. */
export class SubqueryScope implements Scope {
  readonly builder: SqlBuilder;
  /** The initial rows, with a column for each value defined so far. */
  rows: string;
  #stageCount = 0;

  constructor(builder: SqlBuilder, rows: string) {
    this.builder = builder;
    this.rows = rows;
  }

  define(values: readonly string[]): string[] {
    if (values.every(isName)) return [...values];
    const names = values.map((_, index) => `distcut_${this.#stageCount}_${index}`);
    const columns = values.map((value, index) => `${value} AS ${names[index]}`);
    this.rows = this.builder.buildFencedSubquery(["*", ...columns], this.rows);
    this.#stageCount++;
    return names;
  }
}

/** Builds one expression. A short one repeats each value wherever it is used; a long one binds it to a variable. */
export function buildExpression(builder: SqlBuilder, buildBody: (scope: Scope) => string): string {
  const { functional } = builder.dialect;
  // Inlined text grows exponentially with the number of stages, so the limit is checked at each.
  const inline = (values: readonly string[]): string[] => {
    if (functional && sumBy(values, ({ length }) => length) > MAX_INLINE_LENGTH)
      throw new InlineLimitExceeded();
    return values.map((value) => `(${value})`);
  };
  try {
    return inline([buildBody({ builder, define: inline })])[0].slice(1, -1);
  } catch (error) {
    if (!(functional && error instanceof InlineLimitExceeded)) throw error;
    return buildWithVariables(builder, functional, buildBody);
  }
}

function buildWithVariables(
  builder: SqlBuilder,
  functional: FunctionalSyntax,
  buildBody: (scope: Scope) => string,
): string {
  const stages: string[][] = [];
  const define = (values: readonly string[]): string[] => {
    if (values.every(isName)) return [...values];
    stages.push([...values]);
    return values.map((_, index) => functional.formatVariable(stages.length - 1, index));
  };
  const body = buildBody({ builder, define, usesVariables: true });
  return stages.length > 0 ? functional.bind(stages, body) : body;
}
