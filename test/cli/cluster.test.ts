import { describe, expect, test } from "vitest";
import { cluster, evaluate } from "../../src/index.ts";
import { THREE_GROUPS } from "../support/data.ts";
import { readExampleColumns } from "../support/reference.ts";
import { enterWorkspace } from "./in-process.ts";
import { getExamplePath } from "./run.ts";

const toJson = (value) =>
  JSON.parse(
    JSON.stringify(value, (key, item) => (["parts", "notes", "message"].includes(key) ? undefined : item)),
  );
const FIRST_COMMAND = [
  getExamplePath("penguins"),
  ..."--columns flipper_length_mm -k 3 --method uniform --truth species".split(" "),
];

describe("the summary", () => {
  test("of the README's first command has the cuts, the clusters, the confusion table and the overlap", async () => {
    const text = await enterWorkspace().getOutput(FIRST_COMMAND);
    expect(text).toMatch(/^3 clusters in flipper_length_mm\n/);
    expect(text).toContain("Cuts: 191.67, 211.33");
    expect(text).toMatch(/172 +191\.67 +211\.33 +231/);
    expect(text).toMatch(/0 +172 to 191 +112 +32\.7% +186\.\d\d +4\.22/);
    expect(text).toMatch(/Adelie +94 +57 +0 +151/);
    expect(text).toContain("Overlap 29.82%: 102 of 342 rows misclassified.");
    expect(text).toContain("not linearly separable");
    expect(text).not.toContain("\x1b");
  });

  test("on many columns names those that it used, and gives the margins", async () => {
    const text = await enterWorkspace().getOutput([
      getExamplePath("iris"),
      "-k",
      "3",
      "-m",
      "uniform",
      "--truth",
      "species",
    ]);
    expect(text).toMatch(/^3 clusters in sepal_length, sepal_width, petal_length and petal_width/);
    expect(text).toMatch(/setosa, versicolor +yes +1\.635/);
    // Unpenalized logistic regression misclassifies 2 of these 100 flowers.
    expect(text).toMatch(/versicolor, virginica +no +– +2\.00%/);
  });

  test("says what auto chose, and why", async () => {
    const text = await enterWorkspace().getOutput([getExamplePath("penguins"), "-c", "flipper_length_mm"]);
    expect(text).toMatch(
      /^2 clusters .*\nData: .*\nMethod: auto chose mixture.*\nWhy: +Of \d+ models, .* in BIC\.\n/,
    );
  });

  test.each(["auto", "kmeans"])("suggests -k once if %s finds no groups", async (method) => {
    const text = await enterWorkspace().getOutput([getExamplePath("country_populations"), "-m", method]);
    expect(text).toMatch(/^No groups in population/);
    expect(text.match(/anyway.*/g)).toEqual([expect.stringContaining("-k 3")]);
  });

  test("on several columns, gives auto's reason once", async () => {
    const { getOutput, getJson } = enterWorkspace();
    const { diagnostics } = await getJson([getExamplePath("iris")]);
    const { message } = diagnostics.find(({ code }) => code === "AUTO_SELECTED");
    expect((await getOutput([getExamplePath("iris")])).split(message)).toEqual([
      expect.stringMatching(/Why: +$/),
      expect.any(String),
    ]);
  });

  test("skips separability above 40 classes", async () => {
    const rows = Array.from({ length: 41 }, (_, row) => `${row}.5,class ${row}`);
    const result = await enterWorkspace({ "d.csv": ["x,kind", ...rows].join("\n") }).getJson(
      "d.csv -c x -k 2 -m uniform --truth kind",
    );
    expect(result.separability).toBeUndefined();
    expect(result.diagnostics).toMatchObject([{ code: "SEPARABILITY_SKIPPED" }]);
  });

  test("gives an axis only in the data's own units", async () => {
    const { getOutput } = enterWorkspace();
    expect(await getOutput("small.csv -c x,w -m uniform -k 2")).toMatch(/Axis: [\d.]+ × x \+ [\d.]+ × w\n/);
    expect(await getOutput("small.csv -c x,w -m uniform -k 2 --transform rank")).not.toMatch(/Axis|Cuts:/);
  });

  test("does not call Lloyd's algorithm exact", async () => {
    expect(await enterWorkspace().getOutput("small.csv -c x -m kmeans --init 1,2")).toMatch(
      /Method: kmeans, by Lloyd's/,
    );
  });

  test("shows dates, and takes them as cuts", async () => {
    const { getOutput } = enterWorkspace({
      "d.csv": "day\n2024-01-01\n2024-01-11\n2024-07-01\n2024-07-03\n",
    });
    const text = await getOutput("d.csv -c day --cuts 2024-07-01");
    expect(text).toContain("Cuts: 2024-07-01\n");
    expect(text).toMatch(/0 +2024-01-01 to 2024-01-11 +2 +50\.0% +2024-01-06 +7\.07 days/);
  });

  test("escapes a file's control characters", async () => {
    const { getOutput } = enterWorkspace({
      "odd.csv": "x\x1b[2J,kind\n1,\x1b]0;t\x07\n2,b\u202e\n8,\x9b1m\n9,b\u202e\n",
    });
    for (const flag of ["", " --json"]) {
      const text = await getOutput(`odd.csv -c 1 -k 2 -m kmeans --truth kind${flag}`);
      expect(text).toContain("x\\u001b[2J");
      expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  });
});

describe("--json", () => {
  test("is the library's result without labels, with the evaluation", async () => {
    const { flipper_length_mm, species } = readExampleColumns("penguins");
    const { labels, ...fit } = cluster({ flipper_length_mm }, { k: 3, method: "uniform" });
    const { separability, ...printed } = await enterWorkspace().getJson(FIRST_COMMAND);
    expect(toJson(printed)).toEqual(toJson({ ...fit, evaluation: evaluate(labels, species) }));
    expect(separability.pairs).toHaveLength(3);
  });

  test.each([
    ["-m kmeans -k 3 --round --closed right", { method: "kmeans", k: 3, round: true, closed: "right" }],
    ["-m kmeans -k 3 --min-size 3", { method: "kmeans", k: 3, minSize: 3 }],
    ["-m kmeans --init 1,2,3", { method: "kmeans", init: [1, 2, 3] }],
    ["-m kmeans -k 4 --init random --seed 7", { method: "kmeans", k: 4, init: "random", seed: 7 }],
    ["-m uniform -k 4 --center -2 --trim 15%", { method: "uniform", k: 4, center: -2, trim: 0.15 }],
    ["-m quantile --quantiles 0.1,90%", { method: "quantile", probabilities: [0.1, 0.9] }],
    ["--cuts -1,1e1", { cuts: [-1, 10] }],
    ["-m normal -k 3 --weights w", { method: "normal", k: 3, weights: [1, 1, 1, 2, 2, 2, 1, 3] }],
  ])("follows %s", async (flags, options) => {
    const { labels, ...fit } = cluster({ x: THREE_GROUPS }, options);
    expect(toJson(await enterWorkspace().getJson(`small.csv -c x ${flags}`))).toEqual(toJson(fit));
  });

  test("has the legend in the locale and format that are requested", async () => {
    const { legend } = await enterWorkspace().getJson(
      "small.csv -c x -k 3 -m kmeans --locale de_DE.UTF-8 --legend-format EUR",
    );
    expect(legend[0].label).toBe("1,00\u00a0€ – <7,00\u00a0€");
  });

  test("keeps the reader's notes", async () => {
    const { notes, sizes } = await enterWorkspace({ "sum.csv": "name,x\na,1\nb,2\nc,9\nTotal,12\n" }).getJson(
      "sum.csv -c x -k 2 -m kmeans",
    );
    expect(sizes).toEqual([2, 1]);
    expect(notes.join()).toMatch(/line 5/);
  });
});

describe("the columns", () => {
  test("are by default the numeric ones, less the truth, the weights and identifiers", async () => {
    const file = "id,x,w,kind\n1,5.5,1,0\n2,1.5,2,0\n3,9.5,1,1\n4,8.5,4,1\n";
    const { model } = await enterWorkspace({ "d.csv": file }).getJson(
      "d.csv -k 2 -m uniform --weights w --truth kind",
    );
    expect(model.columns).toEqual(["x"]);
  });

  test("keep their order, and may have commas or numbers for names", async () => {
    const { getJson } = enterWorkspace({
      "d.csv": 'name,"Price, net",2020,1990\na,1,5,3\nb,2,7,1\nc,9,8,2\n',
    });
    const { model } = await getJson([
      "d.csv",
      "-m",
      "uniform",
      "-k",
      "2",
      "-c",
      "price, net,2020",
      "-c",
      "1990",
    ]);
    expect(model.columns).toEqual(["Price, net", "2020", "1990"]);
  });

  test("of classes sort as numbers, and -1 is a class", async () => {
    const { getJson } = enterWorkspace({ "d.csv": "x,a,b\n1,10,-1\n2,10,-1\n8,9,1\n9,9,1\n" });
    expect((await getJson("d.csv -c x -k 2 -m kmeans --truth a")).evaluation.classes).toEqual([9, 10]);
    expect((await getJson("d.csv -c x -k 2 -m kmeans --truth b")).separability.pairs).toMatchObject([
      { margin: 6 },
    ]);
  });
});

describe("--out", () => {
  test("adds the labels, with an empty cell for a missing row", async () => {
    const { getOutput, readFile } = enterWorkspace({ "d.csv": "code,x\n007,1.50\n008,\n009,9\n" });
    expect(await getOutput("d.csv -c x -k 2 -m uniform --out o.csv")).toContain(
      "Wrote the labeled rows to o.csv.",
    );
    expect(readFile("o.csv")).toBe("code,x,cluster\n007,1.50,0\n008,,\n009,9,1\n");
  });
});

test("--plot and --report are written, with the command that repeats the job", async () => {
  const { getOutput, readFile } = enterWorkspace();
  await getOutput("small.csv -c x -k 3 --truth kind --plot p.svg --report r.html");
  expect(readFile("p.svg")).toMatch(/<svg[^>]* xmlns=/);
  expect(readFile("r.html").replace(/<[^>]*>/g, "")).toContain("distcut small.csv -c x -k 3 --truth kind");
});
