import { describe, expect, test } from "vitest";
import { breaks, cluster, evaluate, parseModel, predict } from "../../src/index.ts";
import { catchInputError, listCodes } from "../api/assertions.ts";
import { createColumn, createSamplers } from "../support/data.ts";

const saveAndLoad = ({ model }) => parseModel(JSON.stringify(model));
const listIndices = (length) => Array.from({ length }, (_, index) => index);
const computeAri = ({ labels }, truth) => evaluate(labels, truth).ari;

/** Three segments. `plan` follows the segment in 85% of the rows, and `isMember` is unrelated to it. */
function createCustomers(count, seed, missingFraction = 0) {
  const { normal, uniform } = createSamplers(seed);
  const dropCell = (cell) => (uniform() < missingFraction ? null : cell);
  return listIndices(count).map((row) => {
    const segment = row % 3;
    return {
      segment,
      spend: dropCell(100 * ([0, 6, 12][segment] + normal())),
      visits: dropCell([0, 7, 0][segment] + normal()),
      age: dropCell([10, 5, 0][segment] + normal()),
      plan: dropCell(["free", "pro", "team"][uniform() < 0.85 ? segment : Math.floor(3 * uniform())]),
      isMember: dropCell(uniform() < 0.5),
    };
  });
}
const listSegments = (rows) => rows.map(({ segment }) => segment);
const NUMERIC = ["spend", "visits", "age"];

describe("transform", () => {
  const { normal } = createSamplers(1);
  const x = listIndices(400).map((row) => Math.exp(3 * (row % 2) + 0.7 * normal()));
  const y = listIndices(400).map(() => normal());
  const options = { method: "kmeans", k: 2 };

  test('"log" equals clustering the logarithms, with centers in the data\'s units', () => {
    const fit = cluster({ x, y }, { ...options, transform: { x: "log" } });
    expect(fit.labels).toEqual(cluster({ x: x.map(Math.log), y }, options).labels);
    const members = x.filter((_, row) => fit.labels[row] === 1);
    expect(fit.centers[1][0]).toBeCloseTo(members.reduce((a, b) => a + b) / members.length, 9);
    expect(predict(saveAndLoad(fit), { x, y })).toEqual(fit.labels);
    expect(Math.min(...predict(fit.model, { x: [0, -5], y: [0, 0] }))).toBe(0);
  });

  test('"rank" is invariant under an increasing function, up to interpolation', () => {
    const [plain, cubed] = [x, x.map((value) => value ** 3)].map((column) =>
      cluster(
        { x: column, y: y.map((value, row) => value + 2 * (row % 2)) },
        { ...options, transform: "rank" },
      ),
    );
    expect(computeAri(plain, cubed.labels)).toBeGreaterThan(0.97);
  });

  test('"auto" takes the logarithm of a skewed column only', () => {
    const { model } = cluster({ x, y }, { ...options, transform: "auto" });
    expect(model.preprocessing).toMatchObject([{ type: "log", column: 0 }]);
  });

  test("on one column, the cuts are in the data's units", () => {
    const fit = cluster(x, { method: "uniform", k: 4, transform: "log" });
    expect(fit.cuts).toEqual(breaks(x, { method: "geometric", k: 4 }).map((cut) => expect.closeTo(cut, 9)));
    expect(fit.model.preprocessing).toBeUndefined();
  });

  test("rejects a column that is not selected", () => {
    expect(catchInputError(() => cluster({ x, y }, { transform: { z: "log" } })).code).toBe("UNKNOWN_COLUMN");
  });
});

describe("metric", () => {
  const { normal } = createSamplers(2);
  const wrapLongitude = (degrees) => ((degrees + 540) % 360) - 180;
  // One cluster spans the antimeridian, one surrounds the north pole, and one is ordinary.
  const places = listIndices(600).map(
    (row) =>
      [
        { lon: wrapLongitude(180 + 2 * normal()), lat: -20 + 2 * normal() },
        { lon: wrapLongitude(row * 7), lat: 90 - Math.abs(normal()) },
        { lon: 10 + 2 * normal(), lat: 2 * normal() },
      ][row % 3],
  );
  const truth = listIndices(600).map((row) => row % 3);

  test.each(["kmeans", "hdbscan", "hierarchical"])(
    "%s with haversine is right at the antimeridian and the pole",
    (method) => {
      const rows = places.map(({ lon, lat }) => [lon, lat]);
      const fit = cluster(rows, { method, k: 3, metric: "haversine" });
      expect(computeAri(fit, truth)).toBeGreaterThan(0.97);
      const [pacific, polar] = [0, 1].map((row) => fit.labels[row]);
      expect(Math.abs(fit.centers[pacific][0])).toBeGreaterThan(179.5);
      expect(fit.sds[pacific][0]).toBeCloseTo(2, 0);
      expect(fit.centers[polar][1]).toBeGreaterThan(89.7);
    },
  );

  test("columns named like latitude and longitude get haversine in either order, unless a metric is set", () => {
    const options = { method: "kmeans", k: 3, columns: ["lat", "lon"] };
    const fit = cluster(places, options);
    expect(listCodes(fit)).toEqual(["HAVERSINE_SELECTED"]);
    expect(computeAri(fit, truth)).toBe(1);
    expect(fit.centers[0][0]).toBeCloseTo(-20, 0);
    expect(predict(saveAndLoad(fit), places)).toEqual(fit.labels);
    expect(cluster(places, { ...options, metric: "euclidean" }).model.preprocessing).toBeUndefined();
  });

  test("haversine rejects a latitude above 90, with its row", () => {
    const error = catchInputError(() =>
      cluster(
        [
          [10, 20],
          [40, 120],
        ],
        { method: "kmeans", k: 2, metric: "haversine" },
      ),
    );
    expect(error).toMatchObject({ code: "INVALID_COORDINATE", parts: expect.arrayContaining([{ row: 1 }]) });
  });

  test("cosine ignores the length of a vector, and a zero vector is missing", () => {
    const vectors = listIndices(300).map((row) =>
      listIndices(8).map((j) => (Number(j === row % 3) + 0.1 * normal()) * 10 ** ((row % 41) * 10 - 200)),
    );
    const data = { embedding: [...vectors, new Float32Array(8), null] };
    const fit = cluster(data, { method: "kmeans", k: 3, metric: "cosine" });
    expect(evaluate(fit.labels.subarray(0, 300), truth.slice(0, 300)).ari).toBe(1);
    expect(fit.missing).toBe(2);
    expect(fit.model).toMatchObject({ columns: ["embedding"], vectorLengths: [8] });
    expect(predict(saveAndLoad(fit), data)).toEqual(fit.labels);
  });
});

describe("categorical", () => {
  const rows = createCustomers(900, 3);
  const options = { columns: [...NUMERIC, "plan", "isMember"], categorical: ["plan", "isMember"] };

  test.each([
    { method: "auto" },
    { method: "auto", k: 3 },
    { method: "kmeans", k: 3 },
    { method: "mixture", k: 3 },
    { method: "spectral", k: 3 },
    { method: "hdbscan" },
  ])("%j does not split along an unrelated boolean", (methodOptions) => {
    expect(computeAri(cluster(rows, { ...options, ...methodOptions }), listSegments(rows))).toBeGreaterThan(
      0.9,
    );
  });

  test("the result has modes, and the model labels raw rows with unseen categories", () => {
    const fit = cluster(rows, { ...options, method: "kmeans", k: 3 });
    expect(fit.modes.plan).toEqual(["free", "pro", "team"]);
    expect(fit.centers[1].map(Number.isNaN)).toEqual([false, false, false, true, true]);
    const model = saveAndLoad(fit);
    expect(predict(model, rows)).toEqual(fit.labels);
    const changes = [{ plan: "unseen" }, { isMember: "true" }, { plan: null }, { plan: "constructor" }];
    expect([
      ...predict(
        model,
        changes.map((change) => ({ ...rows[2], ...change })),
      ),
    ]).toEqual([2, 2, -1, 2]);
    expect([...predict(model, [[1200, 0, 0, "team", true]])]).toEqual([2]);
  });

  test("a category separates groups that overlap in the numeric columns", () => {
    const { normal } = createSamplers(4);
    const truth = listIndices(600).map((row) => row % 2);
    const data = { x: truth.map((group) => 1.5 * group + normal()), code: truth.map((group) => 7 + group) };
    expect(
      computeAri(cluster(data, { method: "kmeans", k: 2, categorical: ["code"] }), truth),
    ).toBeGreaterThan(0.6);
    expect(computeAri(cluster(data.x, { method: "kmeans", k: 2 }), truth)).toBeLessThan(0.4);
  });

  test("rejects an identifier, and stores no rare category", () => {
    const data = rows.map((row, index) => ({
      ...row,
      id: `c${index}`,
      plan: index === 0 ? "secret" : row.plan,
    }));
    expect(catchInputError(() => cluster(data, { columns: NUMERIC, categorical: ["id"] })).code).toBe(
      "TOO_MANY_CATEGORIES",
    );
    expect(JSON.stringify(cluster(data, { ...options, method: "kmeans", k: 3 }).model)).not.toContain(
      "secret",
    );
  });
});

describe("impute", () => {
  const rows = createCustomers(900, 5, 0.1);

  test.each([{ method: "auto" }, { method: "mixture" }, { method: "kmeans", k: 3 }])(
    "%j labels incomplete rows, and the filled values form no cluster",
    (options) => {
      const fit = cluster(rows, { ...options, columns: NUMERIC, categorical: ["plan"], impute: true });
      expect(fit).toMatchObject({ k: 3, missing: 0 });
      expect(computeAri(fit, listSegments(rows))).toBeGreaterThan(0.95);
      expect(predict(saveAndLoad(fit), rows)).toEqual(fit.labels);
      expect([...predict(fit.model, [{ spend: null, visits: null, age: null, plan: null }])]).toEqual([-1]);
    },
  );

  test("one population with 30% of its cells missing stays one cluster", () => {
    const { normal, uniform } = createSamplers(6);
    const data = listIndices(2000).map(() => listIndices(3).map(() => (uniform() < 0.3 ? null : normal())));
    expect(cluster(data, { method: "mixture", impute: true }).k).toBe(1);
  });

  test("an incomplete row needs a weight", () => {
    const data = { x: [1, null, 9], y: [1, 2, 9], weight: [1, null, 1] };
    expect(catchInputError(() => cluster(data, { weights: "weight", impute: true })).code).toBe(
      "INVALID_WEIGHT",
    );
  });

  test("without it, a diagnostic counts the rows that it would add", () => {
    const fit = cluster(
      [
        [1, 2],
        [2, null],
        [null, null],
        [5, 6],
      ],
      { method: "kmeans", k: 2 },
    );
    expect(fit.diagnostics).toMatchObject([
      { code: "IMPUTABLE_ROWS", message: expect.stringMatching(/^1 row /) },
    ]);
  });
});

describe("sentinel values", () => {
  const values = [...createColumn("normal", 50), -9999];

  test("are read literally, with a diagnostic that suggests missingValues", () => {
    for (const data of [values, { x: values, y: values.map((_, row) => row) }]) {
      const { diagnostics, missing } = cluster(data, { method: "kmeans", k: 2 });
      expect(missing).toBe(0);
      expect(diagnostics[0]).toMatchObject({
        code: "LIKELY_SENTINEL",
        parts: expect.arrayContaining([{ option: "missingValues", value: [-9999] }]),
      });
    }
    expect(cluster(values, { method: "kmeans", k: 2, missingValues: [] }).notes).toEqual([]);
  });

  test("match in a Float32Array, and apply to breaks", () => {
    expect(
      breaks(Float32Array.of(1, 2, -3.4e38, 9), { method: "uniform", k: 2, missingValues: [-3.4e38] }),
    ).toEqual([5]);
  });
});

test("a constant column beside one variable column changes no label", () => {
  const x = createColumn("lognormal", 2000);
  for (const options of [{}, { method: "kmeans", k: 4 }])
    expect(cluster({ x, constant: x.map(() => 7) }, options).labels).toEqual(cluster(x, options).labels);
});
