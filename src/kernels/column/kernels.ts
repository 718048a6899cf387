import { createKernelLoader } from "../runtime.ts";
import simd from "../simd/column.generated.ts";
import type { ColumnKernels } from "./interface.ts";
import { createScalarColumnKernels } from "./scalar.ts";

export const getColumnKernels = /* @__PURE__ */ createKernelLoader<ColumnKernels>(
  simd,
  createScalarColumnKernels,
);
