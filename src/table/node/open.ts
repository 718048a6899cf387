import {
  closeSync,
  createReadStream,
  fstatSync,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInputError } from "../../diagnostics/diagnostic.ts";
import { openTable, type Table } from "../open.ts";
import type { ReadOptions } from "../options.ts";
import type { Source } from "../types.ts";
import { createFileError } from "./file-error.ts";

/** A smaller file is read before a worker has started and warmed up. */
const MIN_BYTES_FOR_WORKERS = 16 * 2 ** 20;

/** A table in a file or a pipe. */
export interface FileTable extends Table {
  /** Absent for a pipe. */
  path?: string;
}

/** Opens the table at `path`, or on stdin for "-". */
export async function openFile(path: string, options: ReadOptions = {}): Promise<FileTable> {
  try {
    if (path === "-") return await openTable(await spoolPipe(process.stdin, "stdin"), options);
    if (!statSync(path).isFile())
      return await openTable(await spoolPipe(createReadStream(path), path), options);
    return { ...(await openTable(createFileSource(path), options)), path };
  } catch (error) {
    throw createFileError(error, "read", path);
  }
}

/** The file is read more than once, so a change in between would put labels on the wrong rows. */
function createFileSource(path: string): Source {
  const { size, mtimeMs } = statSync(path);
  const slice: Source["slice"] = async (start, end) => {
    const descriptor = openSync(path, "r");
    try {
      const current = fstatSync(descriptor);
      if (current.size !== size || current.mtimeMs !== mtimeMs)
        throw createInputError(
          "FILE_CHANGED",
        )`${path} changed while it was being read. Run again once it is complete.`;
      return readRange(descriptor, start, Math.min(end, size));
    } finally {
      closeSync(descriptor);
    }
  };
  return createSource(path, size, slice);
}

/** A pipe can be read only once, so it is copied to an unlinked temporary file, which lasts until the process exits. */
async function spoolPipe(pipe: AsyncIterable<Uint8Array>, name: string): Promise<Source> {
  let descriptor: number;
  try {
    const directory = mkdtempSync(join(tmpdir(), "distcut-"));
    descriptor = openSync(join(directory, "input"), "w+", 0o600);
    rmSync(directory, { recursive: true });
  } catch (error) {
    throw createFileError(error, "write", `a copy of ${name} in ${tmpdir()}`);
  }
  for await (const chunk of pipe) writeFileSync(descriptor, chunk);
  const { size } = fstatSync(descriptor);
  return createSource(name, size, async (start, end) => readRange(descriptor, start, Math.min(end, size)));
}

function createSource(name: string, size: number, slice: Source["slice"]): Source {
  const projectBlocks: Source["projectBlocks"] = async function* (blocks, request) {
    yield* (await import("./csv-pool.ts")).projectBlocksInWorkers(blocks, request);
  };
  return { name, size, slice, projectBlocks: size >= MIN_BYTES_FOR_WORKERS ? projectBlocks : undefined };
}

function readRange(descriptor: number, start: number, end: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(Math.max(0, end - start));
  let bytesRead = 0;
  while (bytesRead < bytes.length) {
    const count = readSync(descriptor, bytes, bytesRead, bytes.length - bytesRead, start + bytesRead);
    if (count === 0) break;
    bytesRead += count;
  }
  return bytes.subarray(0, bytesRead);
}
