import { createKernelLoader } from "../runtime.ts";
import simd from "../simd/em.generated.ts";
import type { EmKernels } from "./interface.ts";
import { createScalarEmKernels } from "./scalar.ts";

export const getEmKernels = /* @__PURE__ */ createKernelLoader<EmKernels>(simd, createScalarEmKernels);
