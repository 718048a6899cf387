import { expect, test } from "vitest";
import { cluster, evaluate } from "../../../src/index.ts";
import {
  createNormalSampler,
  drawLabeledValues,
  SEPARATED_GROUPS,
  UNIMODAL_SAMPLERS,
} from "../../support/mixtures.ts";

test.each(Object.keys(UNIMODAL_SAMPLERS))("selects k = 1 for 50,000 unimodal values: %s", (name) => {
  expect(cluster(drawLabeledValues([[50_000, UNIMODAL_SAMPLERS[name]]]).values).sizes).toEqual([50_000]);
});

test("distinguishes 2 modes from 1 in a million values", () => {
  const groups = [20, 30].map((mean) => [500_000, createNormalSampler(mean, 2)]);
  expect(cluster(drawLabeledValues(groups).values).k).toBe(2);
  for (const draw of [UNIMODAL_SAMPLERS.normal, UNIMODAL_SAMPLERS.lognormal])
    expect(cluster(drawLabeledValues([[1_000_000, draw]], 2).values)).toMatchObject({
      k: 1,
      diagnostics: [{ code: "NO_CLUSTERS" }],
    });
});

test.each(SEPARATED_GROUPS)("separates the groups of %s at 100 times the size", (_name, groups, overlap) => {
  const { values, truth } = drawLabeledValues(groups, 1, 100);
  const { k, labels, candidates } = cluster(values);
  expect(k).toBe(groups.length);
  expect(evaluate(labels, truth).overlap).toBeLessThanOrEqual(overlap);
  expect(candidates.filter(({ chosen }) => chosen)).toMatchObject([{ k }]);
});
