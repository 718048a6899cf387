import chroma from "chroma-js";
import { describe, expect, it } from "vitest";
import { compare } from "../../src/api/compare.ts";
import { describeClusters } from "../../src/api/describe-clusters.ts";
import { cluster, evaluate } from "../../src/index.ts";
import { getClusterColors } from "../../src/plot/draw/colors.ts";
import { buildDendrogramScene } from "../../src/plot/scene/dendrogram.ts";
import {
  plot,
  plotComparison,
  plotConfusion,
  plotDendrogram,
  plotProfiles,
  plotScores,
  toSVG,
} from "../../src/plot.ts";
import { createBlobs, THREE_GROUPS } from "../support/data.ts";
import { readExampleColumns } from "../support/reference.ts";
import { getBars, getNumber, getTexts, MARKUP_TEXT, selectAll, withCode } from "./support.ts";

const fit = cluster(THREE_GROUPS, { method: "kmeans", k: 3 });

describe("plotConfusion", () => {
  it("puts the matches on the diagonal, and misclassified rows in another color", () => {
    const figure = plotConfusion(evaluate([2, 2, 0, 0, 0, 1], ["a", "a", "a", "b", "b", "c"]));
    const cells = selectAll(figure, "[aria-label=cell] > *").map((cell) => cell.getAttribute("fill"));
    expect(getTexts(figure).filter((text) => /^[abc]$/.test(text))).toEqual(["b", "c", "a"]);
    expect(getTexts(figure).slice(0, 4)).toEqual(["2", "1", "1", "2"]);
    expect(cells.map((fill) => fill === cells[0])).toEqual([true, true, false, true]);
  });

  it("has totals, a noise column, and its counts as accessible text", () => {
    const figure = plotConfusion(evaluate([0, 0, 0, 1, 1, -2], ["a", "a", "a", "a", "b", "b"]));
    const [, columnTotals, rowTotals] = selectAll(figure, "[aria-label=text]").map(getTexts);
    expect([columnTotals, rowTotals]).toEqual([
      ["3", "2", "1"],
      ["4", "2", "6"],
    ]);
    expect(getTexts(figure)).toContain("Noise");
    expect(figure.querySelector("title").textContent).toContain("b, 2 rows: 1 in cluster 1, 1 in noise.");
  });

  it("distinguishes long class names that differ only in the middle", () => {
    const names = ["north", "south"].map(
      (part) => `customers of the ${part} region who ordered in the last year`,
    );
    const labels = getTexts(
      plotConfusion(evaluate([0, 1], names), { width: 300 }).querySelector(
        "[aria-label='y-axis tick label']",
      ),
    );
    expect(new Set(labels).size).toBe(3);
  });

  it("has a caption if it omits the smaller classes", () => {
    const labels = Array.from({ length: 300 }, (_, row) => row % 100);
    expect(getTexts(plotConfusion(evaluate(labels, labels))).at(-1)).toContain(
      "Of 100 classes and 100 clusters, the largest",
    );
  });
});

describe("plotScores", () => {
  const createCandidate = (name, k, bic, chosen = false) => ({ name, k, bic, chosen });

  it("draws the score against k, with the ring on the chosen model at the bottom", () => {
    const figure = plotScores({
      candidates: [
        createCandidate("m", 2, 10, true),
        createCandidate("m", 3, 14),
        createCandidate("m", 1, 900),
      ],
    });
    const [dots, [ring]] = selectAll(figure, "[aria-label=dot]").map((group) =>
      selectAll(group, "circle").map((dot) => getNumber(dot, "cy")),
    );
    expect(dots[0]).toBeLessThan(dots[2]);
    expect(dots[2]).toBeLessThan(dots[1]);
    expect(ring).toBe(dots[1]);
  });

  it("explains a chosen model that has merged components, or not the lowest BIC", () => {
    const candidates = [createCandidate("m", 4, 20, true), createCandidate("m", 5, 10)];
    const text = getTexts(plotScores({ k: 3, candidates })).join(" ");
    expect(text).toMatch(/Number of components.*4 components form 3 clusters.*lower BIC alone/);
  });

  it("ranks the models where k was given", () => {
    const figure = plotScores({
      candidates: [createCandidate("first", 3, 10, true), createCandidate("second", 3, 14)],
    });
    expect(getTexts(figure)).toEqual(expect.arrayContaining(["first", "second"]));
    expect(getTexts(figure)).not.toContain("Number of clusters, k");
  });
});

describe("plotDendrogram", () => {
  it("draws each merge at its height, and the cut between the clusters", () => {
    const treeFit = cluster([0, 1, 3, 10, 14], {
      method: "hierarchical",
      linkage: "single",
      k: 2,
      standardize: false,
    });
    const { branches, leafSizes, cutHeight } = buildDendrogramScene(treeFit);
    expect([...new Set(branches.map(({ parentHeight }) => parentHeight))].sort()).toEqual(
      [1, 2, 4, 7].map((height) => expect.closeTo(height)),
    );
    expect([leafSizes.length, cutHeight]).toEqual([5, expect.closeTo(5.5)]);
    expect(
      branches
        .filter(({ height }) => height === 0)
        .map(({ cluster }) => cluster)
        .sort(),
    ).toEqual([0, 0, 0, 1, 1]);
    expect(selectAll(plotDendrogram(treeFit), "[aria-label=link] path")).toHaveLength(8);
  });

  it("truncates a large tree to subtrees that hold every row", () => {
    const { columns } = createBlobs({ n: 500, d: 2, k: 3, spread: 10 });
    const { leafSizes } = buildDendrogramScene(cluster(columns, { method: "hierarchical", k: 3 }), {
      maxLeaves: 12,
    });
    expect([leafSizes.length, leafSizes.reduce((total, size) => total + size)]).toEqual([12, 500]);
  });
});

describe("plotProfiles", () => {
  it("draws low columns to the left and high columns to the right, with their medians", () => {
    const data = { spend: [1, 2, 3, 11, 12, 13], visits: [9, 8, 7, 3, 2, 1] };
    const [panel] = selectAll(
      plotProfiles(describeClusters(data, [0, 0, 0, 1, 1, 1])),
      "[aria-label=profile]",
    );
    const zero = getNumber(panel.querySelector("line"), "x1");
    const offsets = selectAll(panel, "rect[fill]").map((bar) =>
      Math.sign(Math.round(getNumber(bar, "x") - zero)),
    );
    expect(offsets).toEqual([-1, 0]);
    expect(getTexts(panel).slice(-4)).toEqual(["spend", "2 vs 7", "visits", "8 vs 5"]);
  });
});

describe("a class of one row", () => {
  const { population } = readExampleColumns("country_populations");
  const headTailFit = cluster(population, { method: "headtail", k: 5 });

  it.each(["linear", "log"])("is at least 2.5 pixels wide and high on a %s axis", (scale) => {
    const options = { scale, width: 340 };
    const strip = selectAll(plotComparison(population, [headTailFit], options), "[aria-label=rect]")[1];
    const visibleBars = getBars(plot(population, headTailFit, options)).filter(
      ({ left, right, height }) => right - left >= 2.5 && height >= 2.5,
    );
    expect(new Set(visibleBars.map(({ fill }) => fill)).size).toBe(5);
    expect(
      Math.min(...selectAll(strip, "rect").map((interval) => getNumber(interval, "width"))),
    ).toBeGreaterThan(2.5);
  });
});

describe("plotComparison", () => {
  it("divides a strip for each method as its cuts do", () => {
    const figure = plotComparison(THREE_GROUPS, [
      fit,
      { ...cluster(THREE_GROUPS, { cuts: [16] }), name: "by eye" },
    ]);
    const strips = selectAll(figure, "[aria-label=rect]")[1];
    expect(strips.children).toHaveLength(3 + 2);
    expect(getTexts(figure)).toEqual(expect.arrayContaining(["kmeans", "by eye, k = 2", "99.5% explained"]));
    expect(getBars(figure).length).toBeGreaterThan(2);
  });

  it("draws a scatter for each method of a comparison", () => {
    const { columns, truth } = createBlobs({ n: 90, d: 2, k: 3, spread: 20 });
    const figure = plotComparison(
      columns,
      compare(columns, { truth, methods: ["kmeans", "uniform"] }).methods,
    );
    expect(selectAll(figure, "[aria-label=rows]").map((panel) => selectAll(panel, "circle").length)).toEqual([
      90, 90,
    ]);
    expect(getTexts(figure)).toContain("0.0% misclassified");
  });
});

describe("every figure", () => {
  it("keeps a user's text as text", () => {
    const data = { [MARKUP_TEXT]: THREE_GROUPS };
    const figures = [
      plot(data, cluster(data, { method: "kmeans", k: 2 }), { title: MARKUP_TEXT }),
      plotConfusion(evaluate([0, 1], ["<b>", "&"])),
    ];
    for (const file of figures.map(toSVG))
      expect(file).not.toMatch(/<script|<b>|&(?!amp;|lt;|gt;|#\d+;)|[^\P{Cc}\n]/u);
    expect(getTexts(figures[0])[0]).toContain('<script>alert("x")</script>');
  });

  it("is deterministic", () => {
    expect(toSVG(plot(THREE_GROUPS, fit))).toBe(toSVG(plot(THREE_GROUPS, fit)));
  });

  it("has colors with contrast in both themes, and monotonic lightness for ordered classes", () => {
    const ordered = getClusterColors(9, true);
    for (const color of [...ordered, ...getClusterColors(10, false)]) {
      expect(chroma.contrast(color, "#fff")).toBeGreaterThan(1.6);
      expect(chroma.contrast(color, "#14171c")).toBeGreaterThan(2.5);
    }
    const lightness = ordered.map((color) => chroma(color).luminance());
    expect(lightness).toEqual(lightness.toSorted());
  });

  it.each([
    [() => plot(fit, THREE_GROUPS), "INVALID_RESULT"],
    [() => plot(THREE_GROUPS.slice(1), fit), "LENGTH_MISMATCH"],
    [
      () =>
        plot(
          THREE_GROUPS.map((value) => [value, value]),
          fit,
        ),
      "COLUMN_COUNT_MISMATCH",
    ],
    [() => plot(THREE_GROUPS, fit, { wdth: 300 }), "UNKNOWN_OPTION"],
    [() => plot(THREE_GROUPS, fit, { width: 10 }), "INVALID_OPTION"],
    [() => plotDendrogram(fit), "NO_TREE"],
    [() => plotProfiles(fit), "INVALID_RESULT"],
    [() => plotScores(fit), "NO_CANDIDATES"],
    [() => plotConfusion(fit), "INVALID_RESULT"],
    [() => plotComparison(THREE_GROUPS, []), "INVALID_RESULT"],
  ])("rejects invalid call %#", (draw, code) => {
    expect(draw).toThrow(withCode(code));
  });
});
