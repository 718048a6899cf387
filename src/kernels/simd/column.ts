// The one-column kernels, in AssemblyScript. ../column/interface.ts documents them.

export { accumulateSlots, accumulateTotal } from "./column/accumulate";
export { binRange, binRegions } from "./column/bin";
export { compactOddRegions, locateRegions } from "./column/locate";
export { computeLogs } from "./column/logarithms";
