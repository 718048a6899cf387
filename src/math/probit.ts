const ROOT_TWO_PI = Math.sqrt(2 * Math.PI);

/**
 * The quantile function of the standard normal distribution, accurate to 1e-12 for p in [0.0001, 0.9999].
 * That suffices for cuts, and a library's version would be a sixth of the `breaks` bundle.
 */
export function computeNormalQuantile(p: number): number {
  const excess = Math.abs(p - 0.5);
  // Newton's method converges monotonically, because the CDF is concave above 0.
  for (let z = 0; ;) {
    const step = excess * ROOT_TWO_PI * Math.exp((z * z) / 2) - sumCdfSeries(z);
    z += step;
    if (!(step > 1e-9)) return p < 0.5 ? -z : z;
  }
}

/** (CDF(z) - 1/2) / density(z) = z + z^3 / 3 + z^5 / (3 * 5) + ... */
function sumCdfSeries(z: number): number {
  let sum = 0;
  for (let term = z, odd = 3; sum + term > sum; odd += 2) {
    sum += term;
    term *= (z * z) / odd;
  }
  return sum;
}
