import { computeSquaredDistance, toRows } from "../../../math/dense-matrix.ts";
import type { Random } from "../../../math/random.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { fitKMeans } from "../kmeans/index.ts";
import { TIED_SPHERICAL } from "./covariance-models.ts";
import { type Mixture, runMStep } from "./em.ts";

/** The maximum ratio of variance to squared center distance at which rounded scores still distinguish two centers. */
const MAX_VARIANCE_RATIO = 1e6;

/** Equal spherical components at the k-means centers. They give the labels of k-means, so no cluster is empty. */
export function fitEqualSpheres(
  features: FeatureMatrix,
  requestedK: number,
  varianceFloors: number[],
  random: Random,
): Mixture {
  const { featureCount, weight } = features;
  const { centers, withinSS, k } = fitKMeans(features, { k: requestedK }, random);
  let variance = Math.max(withinSS / weight / featureCount, Math.min(...varianceFloors));
  for (let j = 0; j < k; j++) {
    for (let l = 0; l < j; l++)
      variance = Math.min(
        variance,
        MAX_VARIANCE_RATIO * computeSquaredDistance(centers, j, centers, l, featureCount),
      );
  }
  const covariance = varianceFloors.map(() => Math.max(variance, 1e-300));
  const clusters = toRows(centers, k).map((mean) => ({ weight: 1, mean, covariance }));
  return runMStep(TIED_SPHERICAL, clusters, { varianceFloors: covariance });
}
