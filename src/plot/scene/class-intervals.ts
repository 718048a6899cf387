import { range } from "d3-array";
import { type Axis, getAxisValue, getCutPosition, getSpan } from "../../histogram/axis.ts";
import { type Fit, predictColumns } from "./data.ts";

/** An interval of axis positions whose values have one label. */
export interface ClassInterval {
  from: number;
  to: number;
  cluster: number;
}

const PROBE_COUNT = 600;

/** The partition of the axis by a one-column result. */
export function findClassIntervals(fit: Fit, axis: Axis): ClassInterval[] {
  const [start, end] = getSpan(axis);
  const starts = fit.cuts
    ? [start, ...fit.cuts.map((cut) => getCutPosition(axis, cut))].map((from, cluster) => ({ from, cluster }))
    : probeIntervalStarts(fit, axis);
  return starts
    .map((interval, index) => ({ ...interval, to: starts[index + 1]?.from ?? end }))
    .filter(({ from, to, cluster }) => from < to || fit.sizes[cluster] > 0);
}

/** Without cuts, a cluster may have several intervals, so the model is evaluated along the axis. */
function probeIntervalStarts(fit: Fit, axis: Axis): Omit<ClassInterval, "to">[] {
  const [start, end] = getSpan(axis);
  const positions = range(PROBE_COUNT).map((probe) => start + ((end - start) * probe) / PROBE_COUNT);
  const values = positions.map((position) => {
    if (position < 0) return (axis.lowOutliers as number[])[0];
    return position > 1 ? (axis.highOutliers as number[])[1] : getAxisValue(axis, position);
  });
  const labels = predictColumns(fit, [values]);
  return positions
    .map((from, probe) => ({ from, cluster: labels[probe] }))
    .filter(({ cluster }, probe) => cluster !== labels[probe - 1]);
}
