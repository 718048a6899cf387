const PAGE_BYTES = 65536;
const CACHE_LINE_BYTES = 64;

/** Views of the memory of one kernel module. Kernels take byte addresses into it. */
export interface Heap {
  f64: Float64Array;
  f32: Float32Array;
  i32: Int32Array;
}

/** A kernel module with its memory. */
export interface Workspace<Kernels> {
  kernels: Kernels;
  heap: Heap;
  /** Grows the heap to at least `byteCount`, keeping its content. Invalidates earlier views. */
  reserve(byteCount: number): void;
}

/** Stack allocation in a kernel module's memory, released when the scope that opened it returns. */
export interface Arena<Kernels> extends Omit<Workspace<Kernels>, "reserve"> {
  /** Returns the address of `byteCount` zeroed bytes. Invalidates earlier views of the heap. */
  allocate(byteCount: number): number;
}

/**
 * Returns a getter that compiles a SIMD module on first use. If WebAssembly is unavailable, as under a strict
 * Content-Security-Policy, it uses the scalar kernels, which have the same signatures and memory layout.
 */
export function createKernelLoader<Kernels>(
  hex: string,
  createScalarKernels: (heap: Heap) => Kernels,
): () => Workspace<Kernels> {
  let workspace: Workspace<Kernels> | undefined;
  return () => {
    try {
      workspace ??= createSimdWorkspace(hex);
    } catch {
      workspace = createScalarWorkspace(createScalarKernels);
    }
    return workspace;
  };
}

/**
 * Returns a function that runs a callback with an arena. Scopes nest, so a callback such as `onProgress` may call
 * the library. The first cache line is never allocated, and stays zero.
 */
export function createArenaScope<Kernels>(
  getWorkspace: () => Workspace<Kernels>,
): <Result>(use: (arena: Arena<Kernels>) => Result) => Result {
  let stackTop = CACHE_LINE_BYTES;
  return (use) => {
    const { kernels, heap, reserve } = getWorkspace();
    const savedTop = stackTop;
    const allocate = (byteCount: number): number => {
      const address = stackTop;
      stackTop += Math.ceil(byteCount / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
      reserve(stackTop);
      heap.i32.fill(0, address / 4, stackTop / 4);
      return address;
    };
    try {
      return use({ kernels, heap, allocate });
    } finally {
      stackTop = savedTop;
    }
  };
}

function createSimdWorkspace<Kernels>(hex: string): Workspace<Kernels> {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const module = new WebAssembly.Module(Uint8Array.fromHex(hex));
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const heap = createHeapViews(memory.buffer);
  const reserve = (byteCount: number): void => {
    if (byteCount <= heap.f64.byteLength) return;
    memory.grow(Math.ceil((byteCount - heap.f64.byteLength) / PAGE_BYTES));
    Object.assign(heap, createHeapViews(memory.buffer));
  };
  return { kernels: exports as Kernels, heap, reserve };
}

function createScalarWorkspace<Kernels>(createScalarKernels: (heap: Heap) => Kernels): Workspace<Kernels> {
  const heap = createHeapViews(new ArrayBuffer(PAGE_BYTES));
  const reserve = (byteCount: number): void => {
    if (byteCount <= heap.f64.byteLength) return;
    const grown = createHeapViews(new ArrayBuffer(Math.ceil(byteCount / PAGE_BYTES) * PAGE_BYTES));
    grown.i32.set(heap.i32);
    Object.assign(heap, grown);
  };
  return { kernels: createScalarKernels(heap), heap, reserve };
}

function createHeapViews(buffer: ArrayBuffer): Heap {
  return { f64: new Float64Array(buffer), f32: new Float32Array(buffer), i32: new Int32Array(buffer) };
}
