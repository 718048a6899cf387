// Apart from projections.ts, so that option parsing does not load d3-geo.
export const PROJECTION_NAMES = [
  "auto",
  "azimuthal",
  "equal-earth",
  "albers-usa",
  "mercator",
  "planar",
  "identity",
] as const;

export type ProjectionName = (typeof PROJECTION_NAMES)[number];
