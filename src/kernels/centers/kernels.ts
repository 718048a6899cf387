import { createArenaScope, createKernelLoader } from "../runtime.ts";
import simd from "../simd/centers.generated.ts";
import type { CentersKernels } from "./interface.ts";
import { createScalarCentersKernels } from "./scalar.ts";

/** Runs a callback with the center kernels and scoped memory. */
export const withArena = /* @__PURE__ */ createArenaScope(
  /* @__PURE__ */ createKernelLoader<CentersKernels>(simd, createScalarCentersKernels),
);
