// The dimensions and buffer addresses of the Gaussian kernels.

export let featureCount: usize = 0;
export let k: usize = 0;
export let isDense: bool = false;
export let hasDenseMoments: bool = false;
export let scores: usize = 0;
export let scratch: usize = 0;
export let components: usize = 0;
export let moments: usize = 0;
export let recordBytes: usize = 0;
export let momentBytes: usize = 0;

export function configureBuffers(
  dimension: usize,
  count: usize,
  isWhiteningDense: bool,
  areMomentsDense: bool,
  scoresAddress: usize,
  scratchAddress: usize,
  componentsAddress: usize,
  momentsAddress: usize,
): void {
  featureCount = dimension;
  k = count;
  isDense = isWhiteningDense;
  hasDenseMoments = areMomentsDense;
  scores = scoresAddress;
  scratch = scratchAddress;
  components = componentsAddress;
  moments = momentsAddress;
  recordBytes = 8 * (1 + dimension + (isDense ? (dimension * (dimension + 1)) / 2 : dimension));
  momentBytes = 8 * (1 + dimension + (areMomentsDense ? (dimension * (dimension + 1)) / 2 : dimension));
}
