// Variables and arrays inside one expression. They keep the SQL of a large model linear in its parameter count.

/** A method that declares a loop variable takes its `name`. Array items are doubles. */
export interface FunctionalSyntax {
  /** The reference to `stages[stage][index]` of `bind`. It starts with "distcut_". */
  formatVariable(stage: number, index: number): string;
  /**
   * Evaluates each value once, for the later stages and `body`. The values of one stage have one type. Stages are
   * chained over one growing record, since the time to plan nested lambdas is exponential in their depth.
   */
  bind(stages: readonly string[][], body: string): string;
  /** An array with one item for each of the constant `rows`. */
  mapRows(name: string, rows: readonly number[][], buildItem: (cells: string[]) => string): string;
  sum(name: string, array: string, buildTerm: (item: string) => string): string;
  minimum(array: string): string;
  /** The one-based index of the first item that equals `item`. */
  position(array: string, item: string): string;
  /** The square of a long expression. The default repeats it. */
  square?(double: string): string;
}

/** Trino's limit on the items of ARRAY[...]. */
const MAX_ARRAY_LITERAL_LENGTH = 254;

/** Without an exponent, DuckDB and Trino parse a DECIMAL, which does not always convert to the nearest double. */
export function addExponent(text: string): string {
  return text.includes("e") ? text : `${text}e0`;
}

function listSubscripts(name: string, items: readonly unknown[]): string[] {
  return items.map((_, index) => `${name}[${index + 1}]`);
}

function listFields(items: readonly unknown[], prefix = ""): string[] {
  return items.map((_, index) => `${prefix}v${index}`);
}

export const DUCKDB_SYNTAX: FunctionalSyntax = {
  formatVariable: (stage, index) => `distcut_row.v${stage}_${index}`,
  bind(stages, body) {
    const list = stages.reduce((previous, values, stage) => {
      const fields = values.map((value, index) => `v${stage}_${index} := ${value}`).join(", ");
      return stage === 0
        ? `[struct_pack(${fields})]`
        : `[struct_insert(distcut_row, ${fields}) FOR distcut_row IN ${previous}]`;
    }, "");
    return `[${body} FOR distcut_row IN ${list}][1]`;
  },
  mapRows(name, rows, buildItem) {
    const type = `STRUCT(${listFields(rows[0])
      .map((field) => `${field} DOUBLE`)
      .join(", ")})[]`;
    const literal = rows.map((row) => `{${row.map((cell, index) => `v${index}:${cell}`)}}`);
    return `[${buildItem(listFields(rows[0], `${name}.`))} FOR ${name} IN CAST('[${literal}]' AS ${type})]`;
  },
  sum: (name, array, buildTerm) => `list_sum([${buildTerm(name)} FOR ${name} IN ${array}])`,
  minimum: (array) => `list_min(${array})`,
  position: (array, item) => `list_position(${array}, ${item})`,
};

export const POSTGRES_SYNTAX: FunctionalSyntax = {
  formatVariable: (stage, index) => `distcut_${stage}_${index}`,
  bind(stages, body) {
    const from = stages.reduce((previous, values, stage) => {
      const columns = values.map((value, index) => `${value} AS distcut_${stage}_${index}`).join(", ");
      return `(SELECT ${stage === 0 ? columns : `*, ${columns} FROM ${previous}`} OFFSET 0) AS step`;
    }, "");
    return `(SELECT ${body} FROM ${from})`;
  },
  mapRows(name, rows, buildItem) {
    const columns = rows[0].map((_, index) => `'{${rows.map((row) => row[index])}}'::float8[]`);
    const table = `(SELECT ${columns.map((column) => `unnest(${column})`).join(", ")}) AS ${name} (${listFields(columns).join(", ")})`;
    return `ARRAY(SELECT ${buildItem(listFields(columns, `${name}.`))} FROM ${table})`;
  },
  sum: (name, array, buildTerm) => `(SELECT sum(${buildTerm(name)}) FROM unnest(${array}) AS ${name})`,
  minimum: (array) => `(SELECT min(item) FROM unnest(${array}) AS item)`,
  position: (array, item) => `array_position(${array}, ${item})`,
};

export const TRINO_SYNTAX: FunctionalSyntax = {
  formatVariable: (stage, index) => `distcut_row[${stage + 1}][${index + 1}]`,
  bind(stages, body) {
    const list = stages.reduce((previous, values, stage) => {
      const chunks: string[] = [];
      for (let start = 0; start < values.length; start += MAX_ARRAY_LITERAL_LENGTH)
        chunks.push(`ARRAY[${values.slice(start, start + MAX_ARRAY_LITERAL_LENGTH).join(", ")}]`);
      const row = `ROW(${[...listSubscripts("distcut_row", stages.slice(0, stage)), chunks.join(" || ")].join(", ")})`;
      return stage === 0 ? `ARRAY[${row}]` : `transform(${previous}, distcut_row -> ${row})`;
    }, "");
    return `transform(${list}, distcut_row -> ${body})[1]`;
  },
  mapRows: (name, rows, buildItem) =>
    `transform(CAST(JSON '${JSON.stringify(rows)}' AS ARRAY(ARRAY(DOUBLE))), ${name} -> ${buildItem(listSubscripts(name, rows[0]))})`,
  sum: (name, array, buildTerm) =>
    `reduce(${array}, 0e0, (total, ${name}) -> total + ${buildTerm(name)}, total -> total)`,
  minimum: (array) => `array_min(${array})`,
  position: (array, item) => `array_position(${array}, ${item})`,
  // Each lambda compiles to its own JVM method, so a full covariance stays under the limit of 64 kB per method.
  square: (double) => `reduce(ARRAY[0], 0e0, (root, unused) -> ${double}, root -> root * root)`,
};
