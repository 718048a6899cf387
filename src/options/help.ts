/** The help of the options in common.ts. It is apart from their specs to stay out of the `breaks` bundle. */
export const COMMON_OPTION_HELP: Record<string, string | undefined> = {
  k: "the number of clusters, auto, or a range to search",
  columns: "the columns to cluster",
  weights: "the column of row weights",
  missingValues: "sentinel values to treat as missing, such as -9999",
  seed: "the random seed (default 1)",
  standardize: "scale each of several columns to standard deviation 1",
  closed: "the end of a class that includes its cut (default left)",
  round: "use the roundest cuts that leave every value in its class",
  significantDigits: "round cuts to this many significant digits, even if rows change class",
  trim: "the fraction of each tail to exclude from the fit",
  center: "make the classes symmetric around this value",
  minSize: "the minimum number of rows in a cluster",
  init: "run Lloyd's algorithm from random rows, from kmeans++ or from these centers",
};
