// Cosine and haversine distances, as maps to unit vectors. Both increase with the Euclidean distance between those.
import * as v from "valibot";
import type { Metric } from "../options/fit-options.ts";
import type { FeatureMatrix } from "./feature-matrix.ts";
import type { NormalizeStep, SphericalStep, StepKind } from "./step.ts";

/** The mean radius of the Earth (IUGG). */
export const EARTH_RADIUS_KM = 6371.0088;

export const RADIANS_PER_DEGREE = Math.PI / 180;

export const normalizeKind: StepKind<NormalizeStep> = {
  createSchema: () => ({}),
  getOutputCount: (_, inputCount) => inputCount,
  apply(_, data) {
    const { columns, rowCount } = data;
    const norms = new Float64Array(rowCount);
    for (const column of columns)
      for (let row = 0; row < rowCount; row++) norms[row] += column[row] * column[row];
    for (let row = 0; row < rowCount; row++) {
      // Outside this range the squares overflow or lose digits.
      const isAccurate = norms[row] > 1e-290 && norms[row] < 1e290;
      norms[row] = isAccurate
        ? Math.sqrt(norms[row])
        : columns.reduce((norm, column) => Math.hypot(norm, column[row]), 0);
    }
    const normalizeColumn = (column: ArrayLike<number>): Float64Array => {
      const output = new Float64Array(rowCount);
      for (let row = 0; row < rowCount; row++) output[row] = column[row] / norms[row];
      return output;
    };
    return { ...data, columns: columns.map(normalizeColumn) };
  },
};

export const sphericalKind: StepKind<SphericalStep> = {
  createSchema: () => ({ latitudeColumn: v.picklist([0, 1]) }),
  getOutputCount: (_, inputCount) => (inputCount === 2 ? 3 : undefined),
  apply({ latitudeColumn }, data) {
    const [latitudes, longitudes] = [data.columns[latitudeColumn], data.columns[1 - latitudeColumn]];
    const [x, y, z] = [0, 1, 2].map(() => new Float64Array(data.rowCount));
    for (let row = 0; row < data.rowCount; row++) {
      const latitude = Math.abs(latitudes[row]) <= 90 ? latitudes[row] * RADIANS_PER_DEGREE : Number.NaN;
      const longitude = longitudes[row] * RADIANS_PER_DEGREE;
      const parallelRadius = Math.cos(latitude);
      x[row] = parallelRadius * Math.cos(longitude);
      y[row] = parallelRadius * Math.sin(longitude);
      z[row] = Math.sin(latitude);
    }
    return { ...data, columns: [x, y, z], names: undefined };
  },
};

/** The index of the latitude, if `names` are those of a longitude and a latitude in either order. */
export function findLatitudeColumn(names: readonly string[] | undefined): 0 | 1 | undefined {
  if (names?.length !== 2) return undefined;
  const hasWord = (name: string, pattern: RegExp): boolean =>
    name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).some((word) => pattern.test(word));
  return ([1, 0] as const).find(
    (index) =>
      hasWord(names[index], /^lat(itude)?$/i) && hasWord(names[1 - index], /^(lon|lng|long|longitude)$/i),
  );
}

const CHORD_CONVERSIONS: Record<Metric, Record<"toChord" | "fromChord", (length: number) => number>> = {
  euclidean: { toChord: (distance) => distance, fromChord: (chord) => chord },
  cosine: { toChord: (distance) => Math.sqrt(2 * distance), fromChord: (chord) => (chord * chord) / 2 },
  haversine: {
    toChord: (km) => 2 * Math.sin(Math.min(km / EARTH_RADIUS_KM, Math.PI) / 2),
    fromChord: (chord) => 2 * EARTH_RADIUS_KM * Math.asin(Math.min(chord / 2, 1)),
  },
};

type DistanceUnits = Pick<FeatureMatrix, "metric" | "unit">;

/** A distance in the caller's units (km, 1 - cosine, or standardized or data units), in scaled coordinates. */
export function toScaledDistance({ metric, unit }: DistanceUnits, distance: number): number {
  return CHORD_CONVERSIONS[metric].toChord(distance) / unit;
}

/** The inverse of `toScaledDistance`. */
export function fromScaledDistance({ metric, unit }: DistanceUnits, scaledDistance: number): number {
  return CHORD_CONVERSIONS[metric].fromChord(scaledDistance * unit);
}
