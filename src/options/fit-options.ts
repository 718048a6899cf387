/** One value. Bigints and Dates convert to numbers; null, undefined, NaN and the infinities are missing. */
export type Cell = number | bigint | Date | null | undefined;

/** A caller-defined distribution, to be cut at the probabilities j/k. */
export interface Distribution {
  quantile(p: number): number;
}

/** The end of a class that includes a value equal to a cut. */
export type Closed = "left" | "right";

export type Metric = "euclidean" | "cosine" | "haversine";

export type TransformName = "auto" | "none" | "log" | "rank";

/** A seeding strategy for Lloyd's algorithm, or its initial centers. */
export type InitialCenters = "random" | "kmeans++" | readonly number[] | readonly (readonly number[])[];

/** The name of a column, or a function that returns a row's cell. */
export type ColumnSelector<Name extends string = string, Row = never> = Name | Accessor<Row>;

type Accessor<Row> = [Row] extends [never] ? never : (row: Row, index: number) => unknown;

/** The progress of a long fit. */
export interface Progress {
  /** The current stage, in a few words. */
  stage: string;
  /** The fraction of the whole fit that is complete, from 0 to 1. It never decreases. */
  done: number;
}

/** The options of every method. */
export interface CommonOptions<Name extends string = string, Row = never> {
  /** The number of clusters; "auto" selects it, and `[min, max]` selects it within that range. */
  k?: number | "auto" | readonly [number, number];
  /** The columns to use: names of properties or, for a list of rows or objects, accessor functions. */
  columns?: readonly ColumnSelector<Name, Row>[];
  /** A weight for each row, or the column that holds it. An integer counts as that many copies. */
  weights?: Iterable<Cell> | ColumnSelector<Name, Row>;
  /** Sentinel values that count as missing in every column. They are stored in the model. */
  missingValues?: readonly number[];
  /** Seeds all randomness. Default 1. */
  seed?: number;
  /** Whether each of several columns is scaled to standard deviation 1. */
  standardize?: boolean;
  /** Called periodically during a long fit. */
  onProgress?: (progress: Progress) => void;
}

/** The options that prepare the columns. The model stores the result, so it takes raw rows. */
export interface PreprocessingOptions<Name extends string = string> {
  /** The distance between rows. "haversine" takes longitude, then latitude, in degrees, and measures in km. */
  metric?: Metric;
  /** The transform of every numeric column, or of each named one. */
  transform?: TransformName | { readonly [Column in Name]?: TransformName };
  /** The columns that hold categories: text, booleans or codes. */
  categorical?: readonly Name[];
  /** Fits and labels rows that have some missing cells. */
  impute?: boolean;
}

/** The options of every method that cuts one column. */
export interface CutPlacementOptions {
  /** "left" (the default) puts a value equal to a cut in the class above, as d3 does; "right" in the class below, as QGIS does. */
  closed?: Closed;
  /** Moves each cut to the roundest number that leaves every value in its class. */
  round?: boolean;
  /** Rounds each cut to this many significant digits. `movedRows` counts the rows that change class. */
  significantDigits?: number;
}

/** The options as a method receives them: validated, with the common defaults applied. `Options` are its own. */
export type FitOptions<Options = object> = ResolvedOptions & Options;

interface ResolvedOptions
  extends Pick<CommonOptions, "missingValues" | "onProgress">,
    PreprocessingOptions,
    CutPlacementOptions {
  /** The method's name; "custom" for a caller's distribution. */
  method: string;
  distribution?: Distribution;
  /** The number of clusters, or the maximum that the method may select. */
  k: number;
  /** The minimum that the method may select. It equals `k` if k is fixed. */
  minK: number;
  seed: number;
  standardize: boolean;
  /** For a method that delegates to others, the one that it reports if it has nothing to select. */
  fallbackMethod?: string;
  /** Whether `k` is the method's default. */
  isKDefault?: boolean;
  /** Whether the caller set `standardize`. */
  isStandardizeExplicit?: boolean;
  closed: Closed;
  /** The fraction of each tail to exclude from the fit. */
  trim?: number;
  /** The value around which the classes are symmetric. */
  center?: number;
}
