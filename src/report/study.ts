import { formatQuantity } from "../diagnostics/diagnostic.ts";
import { formatCount, formatFixed, formatNumber, formatPercent } from "../format/numbers.ts";
import { STUDY_METHOD_NAMES } from "../format/study.ts";
import { sumBy } from "../math/arrays.ts";
import type { Design, OverlapSummary, Sample, SampleFit, Study, StudySettings } from "../simulation/types.ts";
import {
  type Block,
  type Cell,
  createField,
  createParagraph,
  createSection,
  joinWithAnd,
  listPresent,
  type TableBlock,
} from "./document.ts";

const PAPER =
  "Hamad, Younus, Muftah and Jaber, “Specify underlining distribution for clustering linearly separable data: normal and uniform distribution case”";

/** The figure blocks of the HTML report. */
export interface StudyFigures {
  overlap: Block;
  /** The paper's Figures 1 to 4. */
  paper: Block[];
}

/** The paper's tables for one sample of `design`, then the overlap over all runs of both designs. */
export function buildStudyDocument(study: Study, design: Design, figures?: StudyFigures): Block[] {
  const { settings } = study;
  const samples = study.samples.filter((sample) => sample.design === design);
  const largest = samples.reduce((best, sample) => (sample.size > best.size ? sample : best));
  return listPresent<Block>(
    {
      kind: "title",
      text: "The paper's study, repeated",
      fields: [
        createField("Paper", PAPER),
        createField("Bands", `${describeDesign("bands", settings)}.`),
        createField("Normal", `${describeDesign("normal", settings)}.`),
        createField(
          "Tables",
          `one sample of the ${design} design, seed ${settings.seed}; a row is a true group.`,
        ),
      ],
    },
    createParagraph(
      "The paper fits one distribution to all the values, cuts it into parts of equal probability, and compares that with k-means.",
      "It does not give its data, so there are two designs here. Overlap is the share of values that are misclassified.",
    ),
    figures && createSection("The methods and samples", figures.paper),
    samples.map((sample, index) =>
      createSection(
        `Table ${index + 1}: ${formatQuantity(sample.size, "value")} in each group`,
        buildSampleTable(sample),
      ),
    ),
    createSection(
      `Table ${samples.length + 1}: each cluster's mean against its true mean, with ${formatCount(largest.size)} in each group`,
      buildMeanTestTable(largest),
      {
        ...createParagraph(
          "The clusters are cut from the values that are tested, so these p values are not calibrated.",
        ),
        style: "dim",
      },
    ),
    createSection(
      `Mean overlap in %, over ${formatQuantity(settings.repeats, "run")}`,
      figures?.overlap,
      buildOverlapTable(study),
      groupByDesign(study.overlaps).map((summaries) => createParagraph(describeOverlaps(summaries))),
    ),
  );
}

/** "uniform on 10 to 30, 30 to 50 and 50 to 70". */
function describeDesign(design: Design, { centers, spread, width }: StudySettings): string {
  const format = (value: number): string => formatNumber(value, 6);
  return design === "bands"
    ? `uniform on ${joinWithAnd(centers.map((center) => `${format(center - width / 2)} to ${format(center + width / 2)}`))}`
    : `normal with means ${joinWithAnd(centers.map(format))}, and sd ${format(spread)}`;
}

/** The layout of the paper's Tables 1 to 3: k columns per method, a row per true group, and clusters numbered from 1. */
function buildSampleTable({ fits, size }: Sample): TableBlock {
  const groups = fits[0].tests.map((_, group) => group);
  const createRow = (
    title: string,
    format: (fit: SampleFit, cluster: number) => string,
    style?: "strong" | "dim",
  ): Cell[] =>
    [title, ...fits.flatMap((fit) => groups.map((cluster) => format(fit, cluster)))].map((text) => ({
      text,
      style,
    }));
  return {
    kind: "table",
    label: `Groups of ${size}`,
    head: createRow("Method", ({ method }, cluster) => (cluster === 0 ? STUDY_METHOD_NAMES[method] : "")),
    rows: [
      createRow("Cluster", (_, cluster) => String(cluster + 1), "dim"),
      ...groups.map((group) =>
        createRow(String(group + 1), ({ evaluation }, cluster) =>
          formatCount(evaluation.confusion[group][cluster] ?? 0),
        ),
      ),
      createRow("Total", ({ tests }, cluster) => formatCount(tests[cluster].n), "dim"),
      createRow(
        "Overlap",
        ({ evaluation }, cluster) => (cluster === 0 ? formatPercent(evaluation.overlap, 2) : ""),
        "strong",
      ),
    ],
    textColumns: [0],
    groupSize: groups.length,
  };
}

/** The layout of the paper's Table 4: each cluster's mean, tested against its group's center. */
function buildMeanTestTable({ fits }: Sample): TableBlock {
  return {
    kind: "table",
    label: "Mean tests",
    head: ["Method", "Cluster", "n", "Mean", "Sd", "T", "P-value"],
    rows: fits.flatMap(({ method, tests }) =>
      tests.map(({ n, mean, sd, t, p }, cluster) => [
        cluster === 0 ? STUDY_METHOD_NAMES[method] : "",
        String(cluster + 1),
        formatCount(n),
        ...[mean, sd].map((value) => (Math.abs(value) < 1 ? formatNumber(value, 3) : formatFixed(value, 2))),
        ...[t, p].map((value) => formatFixed(value, 2)),
      ]),
    ),
    textColumns: [0],
  };
}

/** Each method's overlap in %: the published value, then each design's mean and 95% range. */
function buildOverlapTable({ overlaps }: Study): TableBlock {
  const [bands, normal] = groupByDesign(overlaps);
  const hasPublished = bands.some(({ published }) => published !== undefined);
  const format = (fraction: number | undefined): string => formatFixed(fraction && 100 * fraction, 2);
  const formatSummary = ({ mean, low, high }: OverlapSummary): string[] => [
    format(mean),
    `${format(low)} to ${format(high)}`,
  ];
  return {
    kind: "table",
    label: "Overlap over all runs",
    head: listPresent(
      "Group size",
      "Method",
      hasPublished && "Paper",
      "Bands",
      "95% of runs",
      "Normal",
      "95% of runs",
    ),
    rows: bands.map((summary, row) =>
      listPresent(
        bands[row - 1]?.size === summary.size ? "" : formatCount(summary.size),
        STUDY_METHOD_NAMES[summary.method],
        hasPublished && format(summary.published),
        formatSummary(summary),
        formatSummary(normal[row]),
      ),
    ),
    textColumns: [0, 1],
  };
}

function groupByDesign(overlaps: OverlapSummary[]): OverlapSummary[][] {
  return ["bands", "normal"].map((name) => overlaps.filter(({ design }) => design === name));
}

/** For one design: the best method, and how many published values lie within the simulated ranges. */
function describeOverlaps(summaries: OverlapSummary[]): string {
  const subject = summaries[0].design === "bands" ? "bands" : "normal groups";
  const published = summaries.filter((summary) => summary.published !== undefined);
  const insideCount = sumBy(published, ({ low, high, published = 0 }) =>
    Number(low <= published && published <= high),
  );
  const agreement = ` ${insideCount} of the paper's ${published.length} figures ${insideCount === 1 ? "lies" : "lie"} within the ranges.`;
  return `On ${subject}, the least mean overlap is ${describeBestMethods(summaries)}.${published.length > 0 ? agreement : ""}`;
}

/** "that of Uniform at every size", or "that of Normal at 20, and of K-means at 50". */
function describeBestMethods(summaries: OverlapSummary[]): string {
  const summariesBySize = Map.groupBy(summaries, ({ size }) => size);
  const sizesByBest = Map.groupBy(summariesBySize, ([, ofSize]) => {
    const minMean = Math.min(...ofSize.map(({ mean }) => mean));
    return joinWithAnd(
      ofSize.filter(({ mean }) => mean === minMean).map(({ method }) => STUDY_METHOD_NAMES[method]),
    );
  });
  const phrases = Array.from(sizesByBest, ([names, entries]) => {
    if (summariesBySize.size === 1) return names;
    return `${names} at ${sizesByBest.size === 1 ? "every size" : joinWithAnd(entries.map(([size]) => formatCount(size)))}`;
  });
  return `that of ${phrases.join(", and of ")}`;
}
