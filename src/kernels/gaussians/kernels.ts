import { createKernelLoader } from "../runtime.ts";
import simd from "../simd/gaussians.generated.ts";
import type { GaussianKernels } from "./interface.ts";
import { createScalarGaussianKernels } from "./scalar.ts";

export const getGaussianKernels = /* @__PURE__ */ createKernelLoader<GaussianKernels>(
  simd,
  createScalarGaussianKernels,
);
