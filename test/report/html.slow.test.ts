import { describe, expect, it } from "vitest";
import { compare } from "../../src/api/compare.ts";
import { cluster, evaluate, separability } from "../../src/index.ts";
import { comparisonReport, paperReport, report } from "../../src/plot.ts";
import { simulate } from "../../src/simulation/simulate.ts";
import { MARKUP_TEXT, parseHtml, selectAll } from "../plot/support.ts";
import { THREE_GROUPS } from "../support/data.ts";
import { readExampleColumns } from "../support/reference.ts";

const selectTexts = (page, selector) => selectAll(page, selector).map(({ textContent }) => textContent);

describe("report", () => {
  it("opens with the finding, and ends with the command", () => {
    const { species, ...iris } = readExampleColumns("iris");
    const fit = cluster(iris, { k: 3 });
    const truth = {
      name: "species",
      evaluation: evaluate(fit.labels, species),
      separability: separability(iris, species),
    };
    const page = parseHtml(
      report(iris, fit, { title: "iris.csv", truth, notes: ["A note."], command: "distcut iris.csv" }),
    );
    expect(selectTexts(page, "h1")[0]).toMatch(/^3 clusters in sepal_length/);
    expect(selectTexts(page, "h2")).toEqual([
      "Confusion table: species by cluster",
      "Model selection",
      "Notes",
      "To repeat this",
    ]);
    expect(selectTexts(page, "[aria-label=Clusters] td:nth-child(2)")).toEqual(fit.sizes.map(String));
    expect(selectTexts(page, "[aria-label=Separability] td").slice(0, 3)).toEqual([
      "setosa, versicolor",
      "yes",
      "1.635",
    ]);
    expect(selectAll(page, ".wide > svg").length).toBe(4);
    expect(selectTexts(page, "[aria-label=Clusters] td:last-child")[0]).toMatch(/^low petal_/);
    expect(selectTexts(page, "pre")).toEqual(["distcut iris.csv"]);
  });

  it("keeps a user's text as text", () => {
    const data = { [MARKUP_TEXT]: THREE_GROUPS };
    const fit = cluster(data, { method: "kmeans", k: 2 });
    const classes = THREE_GROUPS.map((value) => (value < 20 ? "<img src=x>" : MARKUP_TEXT));
    const truth = {
      name: MARKUP_TEXT,
      evaluation: evaluate(fit.labels, classes),
      separability: separability(THREE_GROUPS, classes),
    };
    const page = parseHtml(
      report(data, fit, { title: MARKUP_TEXT, command: MARKUP_TEXT, notes: [MARKUP_TEXT], truth }),
    );
    expect(selectAll(page, "script, img")).toEqual([]);
    expect(selectTexts(page, "li, pre")).toEqual([MARKUP_TEXT, MARKUP_TEXT]);
    expect(selectTexts(page, "dd")[0]).toContain(MARKUP_TEXT);
  });

  it("takes its counts from a result without labels, not from the sample", () => {
    const { labels: _, ...fit } = cluster([...THREE_GROUPS, ...THREE_GROUPS], { method: "kmeans", k: 3 });
    const page = parseHtml(report(THREE_GROUPS, fit));
    expect(selectTexts(page, "header dd")[0]).toContain("16 rows");
    expect(selectTexts(page, ".wide text")).toContain("Drawn from a sample of 8 rows");
  });
});

describe("comparisonReport", () => {
  it("lists every method, and says why one was skipped", () => {
    const values = [0, ...THREE_GROUPS];
    const page = parseHtml(
      comparisonReport(values, compare(values, { k: 3, methods: ["uniform", "kmeans", "lognormal"] })),
    );
    expect(selectTexts(page, "td:first-child")).toEqual(["kmeans (best)", "uniform"]);
    expect(selectTexts(page, "li")).toEqual([expect.stringMatching(/^Skipped lognormal: /)]);
  });
});

describe("paperReport", () => {
  it("has the paper's four figures and four tables, and the overlap against size", () => {
    const page = parseHtml(paperReport(simulate({ repeats: 20 })));
    const listNumbered = (name) => [1, 2, 3, 4].map((number) => `${name} ${number}`);
    const titles = selectTexts(page, ".caption, h2").flatMap((text) => text.match(/^\w+ \d/) ?? []);
    expect(titles).toEqual([...listNumbered("Figure"), ...listNumbered("Table")]);
    expect(selectAll(page, ".wide > svg").length).toBe(5);
    expect(selectTexts(page, ".wide text")).toEqual(
      expect.arrayContaining(["34.1%", "13.6%", "33.3%", "Values in a group"]),
    );
  });

  it("follows other settings", () => {
    const text = paperReport(simulate({ repeats: 5, sizes: [7], centers: [0, 1, 2, 3, 4], spread: 0.2 }));
    expect(text).toContain("Cuts that give 5 equal areas");
    expect(text).not.toMatch(/NaN|undefined|Crosses/);
  });
});
