// `distcut sql` with DuckDB. test/servers has the same command with the other engines.
import { expect, test } from "vitest";
import { queryDatabase } from "../backends/sql/database.ts";
import { enterWorkspace } from "./in-process.ts";

const FIT = "-c x -k 3 -m kmeans";

test("a glob of Parquet files gives the main command's result, and a model that it can apply", async () => {
  const { getPath, getJson } = enterWorkspace();
  const copyRows = (name, rows) =>
    `COPY (FROM '${getPath("small.csv")}' WHERE ${rows}) TO '${getPath(name)}';`;
  await queryDatabase(":memory:", copyRows("a.parquet", "x < 11") + copyRows("b.parquet", "x >= 11"));
  const flags = `${FIT} --weights w --truth kind`;
  const { sql, model, ...result } = await getJson(`sql *.parquet ${flags} --save model.json`);
  const { cuts, sizes, weights, evaluation } = await getJson(`small.csv ${flags}`);
  expect(result).toMatchObject({ cuts, sizes, weights, evaluation });
  expect((await getJson("apply model.json small.csv")).sizes).toEqual([3, 3, 2]);
  const labels = await queryDatabase(":memory:", `SELECT ${sql} FROM '${getPath("small.csv")}'`);
  expect(labels.flat()).toEqual([0, 0, 0, 1, 1, 1, 2, 2]);
});

const INTEGER_ROWS = "a,1\n".repeat(30_000);

test.each([
  [
    "a fraction and NA after 30,000 integers",
    `name,x\n${INTEGER_ROWS}b,1.25\nc,NA\n`,
    { centers: [1, 1.25], missing: 1 },
  ],
  ["a first quote at line 30,000", `name,x\n${INTEGER_ROWS}"b,c",9\n`, { sizes: [30_000, 1] }],
  ["apostrophes", "name,x\n'Til Dawn,1\nb,2\nc,3\nd,10\nRockin',11\ne,12\n", { sizes: [3, 3] }],
  [
    "a total whose label is in the last column",
    "x,name\n1,a\n2,b\n3,c\n9,d\n11,e\n26,Total\n",
    { cuts: [6] },
  ],
  ["dots between thousands", "name;x\na;987\nb;1.234\nc;12.500,5\nd;13.000\n", { sizes: [2, 2] }],
  [
    "a title, missing markers, mixed line ends and a short row",
    'Sales\n\nname,x,note\r\na,1,n\nb,n/a,n\r\nc,#N/A,n\nd,\\N,n\ne,"1,234.5",n\nf,2\n',
    { sizes: [2, 1], missing: 3 },
  ],
])("a CSV file with %s gives the main command's result", async (_, content, expected) => {
  const { getJson } = enterWorkspace({ "data.csv": content });
  const { sql, ...result } = await getJson("sql data.csv -c x -k 2 -m kmeans");
  expect(result).toMatchObject(expected);
  const { cuts, sizes, missing, notes } = await getJson("data.csv -c x -k 2 -m kmeans");
  expect(result).toMatchObject({ cuts, sizes, missing, notes });
});

test("an invalid cell gives the main command's error", async () => {
  const { getError } = enterWorkspace({ "data.csv": "x\n1\n2\nten\n3\n4\n5\n6\n7\n8\n9\n" });
  expect(await getError("sql data.csv -c x")).toEqual(await getError("data.csv -c x"));
});

test.each(["csv", "parquet"])("an existing .%s path is not a glob", async (extension) => {
  const { getPath, getJson } = enterWorkspace();
  const copy = (name, count) =>
    `COPY (SELECT 1.5 * i AS x FROM range(${count}) AS series (i)) TO '${getPath(name)}.${extension}';`;
  await queryDatabase(":memory:", copy("data[1]", 4) + copy("data1", 6));
  expect((await getJson(`sql data[1].${extension} -c x -k 1`)).sizes).toEqual([4]);
  expect((await getJson(`sql data*.${extension} -c x -k 1`)).sizes).toEqual([10]);
});

test("a sentinel in a Parquet file is missing, unless --missing-values says otherwise", async () => {
  const { getPath, getJson } = enterWorkspace();
  await queryDatabase(
    ":memory:",
    `COPY (SELECT unnest([-9999, -999, 1, 2, 8, 9]) AS x) TO '${getPath("data.parquet")}'`,
  );
  const job = "sql data.parquet -c x -k 2 -m kmeans";
  expect(await getJson(job)).toMatchObject({ sizes: [2, 2], missing: 2 });
  expect(await getJson(`${job} --missing-values none`)).toMatchObject({ sizes: [1, 5], missing: 0 });
});

test("a Parquet value that is a sentinel in one column stays in another", async () => {
  const { getJson } = enterWorkspace();
  const rows = "(-999, -1010), (1, -999), (2, -985), (8, -990), (9, -1001)";
  await queryDatabase(":memory:", `COPY (FROM (VALUES ${rows}) AS given (x, y)) TO 'data.parquet'`);
  expect(await getJson("sql data.parquet -c x,y -k 1")).toMatchObject({ sizes: [4], missing: 1 });
});

test("a long expression is printed only on request", async () => {
  const { getOutput } = enterWorkspace();
  const job = "sql small.csv -c x -k 100 -m uniform";
  expect(await getOutput(job)).not.toContain("CASE WHEN");
  expect(await getOutput(`${job} --print-sql`)).toContain("CASE WHEN");
});

test("an engine's error is one line, without the query", async () => {
  const { getError } = enterWorkspace();
  expect((await getError(["sql", "duckdb:", "--query", "FROM nowhere('password=s3cret')"])).message).toMatch(
    /^Catalog Error: .*nowhere does not exist! Did you mean "\w+"\?$/,
  );
});

test("--into writes a new table, and never replaces one", async () => {
  const { getPath, getOutput, getError } = enterWorkspace();
  const job = `sql duckdb:new.duckdb --table small.csv --into`;
  expect(await getOutput(`${job} labeled ${FIT}`)).toContain("Created the table labeled.");
  expect(await getError(`${job} LABELED -c x -k 2`)).toMatchObject({ code: "TABLE_EXISTS" });
  expect(await getError(`${job} other ${FIT} --name kind`)).toMatchObject({ code: "COLUMN_EXISTS" });
  const rows = await queryDatabase(getPath("new.duckdb"), "SELECT kind || cluster FROM labeled ORDER BY x");
  expect(rows.join()).toBe("a0,a0,a0,b1,b1,b1,c2,c2");
});

test.each([
  ["x < 20", "0,0,0,1,1,1,,"],
  ['kind != "c" and x >= 0', "0,0,0,1,1,1,,"],
  ["kind in (a, c)", "0,0,0,,,,1,1"],
  ["day > 2020-01-03", ",,,0,0,0,1,1"],
])("--where %s filters a table's rows, which --into keeps without a label", async (where, labels) => {
  const { getPath, getOutput } = enterWorkspace();
  await queryDatabase(
    "shop.duckdb",
    `CREATE TABLE t AS SELECT *, DATE '2019-12-31' + x::INT AS day FROM '${getPath("small.csv")}'`,
  );
  await getOutput([..."sql duckdb:shop.duckdb -t t -c x -k 2 -m kmeans --into u --where".split(" "), where]);
  expect((await queryDatabase("shop.duckdb", "SELECT cluster FROM u ORDER BY x")).join()).toBe(labels);
});

test.each(["small.csv", "duckdb: --query"])(
  "sql %s reads a named text column as categories",
  async (target) => {
    const { getJson } = enterWorkspace();
    const source = [...target.split(" "), ...(target === "small.csv" ? [] : ["FROM 'small.csv'"])];
    const flags = "-c x,kind -k 3 -m kmeans";
    const { sql, sizes } = await getJson(["sql", ...source, ...flags.split(" ")]);
    expect(sizes).toEqual((await getJson(`small.csv ${flags}`)).sizes);
    expect((await queryDatabase(":memory:", `SELECT ${sql} FROM 'small.csv'`)).join()).toBe(
      "0,0,0,1,1,1,2,2",
    );
  },
);

test.each([
  ["--each", "-c x,w", "x_cluster, w_cluster"],
  ["--by kind", "-c x", "cluster"],
])(
  "%s gives the main command's fits, and --model applies them again",
  async (mode, columns, labelColumns) => {
    const { getJson, getOutput } = enterWorkspace();
    const flags = `${columns} ${mode} -k 2 -m kmeans`;
    const listSizes = ({ fits }) => Object.entries(fits).map(([name, { sizes }]) => [name, sizes]);
    const expected = listSizes(await getJson(`small.csv ${flags} --out expected.csv`));
    const job = "sql duckdb:new.duckdb --table small.csv --into";
    expect(listSizes(await getJson(`${job} fitted ${flags} --save model.json`))).toEqual(expected);
    expect(listSizes(await getJson(`${job} applied --model model.json`))).toEqual(expected);
    expect(await getOutput("sql small.csv --model model.json")).toContain("CASE WHEN");
    const queryLabels = async (table) =>
      (await queryDatabase("new.duckdb", `SELECT ${labelColumns} FROM ${table} ORDER BY x`)).join();
    for (const table of ["fitted", "applied"])
      expect(await queryLabels(table)).toBe(await queryLabels("'expected.csv'"));
  },
);

test("--model labels noise with a model that cannot be fitted in a database", async () => {
  const { getJson, getError } = enterWorkspace();
  await getJson("small.csv -c x,w -m dbscan --epsilon 1.5 --min-samples 3 --save model.json");
  const { sizes, noise, evaluation } = await getJson("apply model.json small.csv --truth kind");
  expect(noise).toBe(2);
  expect(await getJson("sql small.csv --model model.json --truth kind")).toMatchObject({
    sizes,
    noise,
    evaluation,
  });
  expect(await getError("sql small.csv --model model.json -k 2")).toMatchObject({
    code: "CONFLICTING_OPTIONS",
  });
});

test("without --into, no database is created", async () => {
  const { getError, listFiles } = enterWorkspace();
  expect(await getError(`sql duckdb:typo.duckdb --table t ${FIT}`)).toMatchObject({ code: "NO_DATABASE" });
  expect(listFiles()).toEqual(["small.csv"]);
});
