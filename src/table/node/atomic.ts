import { accessSync, constants, realpathSync, rmSync, type Stats, statSync } from "node:fs";
import { type FileHandle, open, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createInputError } from "../../diagnostics/diagnostic.ts";
import { createFileError } from "./file-error.ts";

/** Text or bytes, whole or in chunks. */
export type Content = string | Uint8Array | AsyncIterable<string | Uint8Array>;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Checks, before any long work, that `path` can be written: its directory exists and is writable, and it is not a
 * directory. It must also not be the file at `inputPath`, under any name.
 */
export function checkDestination(path: string, inputPath?: string): void {
  if (path === "-") return;
  try {
    const existing = getStats(path);
    if (existing?.isDirectory() || /[/\\]$/.test(path))
      throw createInputError("UNWRITABLE_FILE")`Cannot write ${path}: it is a directory. Name a file.`;
    if (existing) accessSync(path, constants.W_OK);
    if (!existing && !getStats(dirname(path)))
      throw createInputError(
        "UNWRITABLE_FILE",
      )`Cannot write ${path}: the directory ${dirname(path)} does not exist. Create it first.`;
    if (!existing || existing.isFile())
      accessSync(dirname(existing ? realpathSync(path) : path), constants.W_OK);
  } catch (error) {
    throw createFileError(error, "write", path);
  }
  if (inputPath !== undefined && isSameFile(path, inputPath))
    throw createInputError(
      "OVERWRITES_INPUT",
    )`Cannot write ${path}: it is the input, which would be lost. Choose another name.`;
}

/** Whether two paths resolve to one existing file. */
export function isSameFile(path: string, otherPath: string): boolean {
  const [a, b] = [path, otherPath].map((name) => statSync(name, { throwIfNoEntry: false, bigint: true }));
  return a !== undefined && b !== undefined && a.isFile() && a.dev === b.dev && a.ino === b.ino;
}

/**
 * Writes a whole file or nothing: after a failure or SIGINT no part of it remains, and an existing file is intact.
 * "-" is stdout, where a closed pipe ends the writing without an error.
 */
export async function writeAtomically(path: string, content: Content): Promise<void> {
  try {
    if (path === "-") return await writeToStdout(content);
    const existing = getStats(path);
    // A device or a named pipe cannot be replaced.
    if (existing && !existing.isFile()) return await writeFile(path, content);
    await replaceFile(existing ? realpathSync(path) : path, await prefetchFirstChunk(content), existing);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw createFileError(error, "write", path);
  }
}

/** The first chunk can take a pass over the input. Until a temporary file exists, SIGINT needs no handler and acts at once. */
async function prefetchFirstChunk(content: Content): Promise<Content> {
  if (typeof content === "string" || content instanceof Uint8Array) return content;
  const chunks = content[Symbol.asyncIterator]();
  const first = await chunks.next();
  return (async function* () {
    if (!first.done) yield first.value;
    yield* { [Symbol.asyncIterator]: () => chunks };
  })();
}

async function replaceFile(path: string, content: Content, existing?: Stats): Promise<void> {
  const temporaryPath = join(
    dirname(path),
    `.distcut-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`,
  );
  const removeTemporaryFile = (): void => rmSync(temporaryPath, { force: true });
  const cleanUp = (): void => {
    removeTemporaryFile();
    process.off("exit", removeTemporaryFile);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  process.on("exit", removeTemporaryFile);
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    const file = await open(temporaryPath, "wx", existing?.mode);
    try {
      await writeChunks(file, content);
      if (existing) await prepareReplacement(file, existing);
    } finally {
      await file.close();
    }
    await rename(temporaryPath, path);
  } finally {
    cleanUp();
  }
}

/** Each chunk is written in the thread pool while the next one is generated. */
async function writeChunks(file: FileHandle, content: Content): Promise<void> {
  let pendingWrite = Promise.resolve();
  for await (const chunk of toChunks(content)) {
    await pendingWrite;
    pendingWrite = file.appendFile(chunk);
    // The rejection is handled by the next await, unless generating the next chunk fails first.
    pendingWrite.catch(() => {});
  }
  await pendingWrite;
}

/** Copies the owner and mode of the file to be replaced. The new one is synced, since a power failure could otherwise lose both. */
async function prepareReplacement(file: FileHandle, { uid, gid, mode }: Stats): Promise<void> {
  // Only root may give a file to another user. A member of the group can still keep the group.
  await file
    .chown(uid, gid)
    .catch(() => file.chown(-1, gid))
    .catch(() => {});
  await file.chmod(mode);
  await file.datasync();
}

async function writeToStdout(content: Content): Promise<void> {
  const { pipeline } = await import("node:stream/promises");
  await pipeline(toChunks(content), process.stdout, { end: false });
}

function toChunks(content: Content): Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array> {
  return typeof content === "string" || content instanceof Uint8Array ? [content] : content;
}

function getStats(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}
