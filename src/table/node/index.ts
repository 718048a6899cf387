// Tables on disk and in pipes.
export { checkDestination, isSameFile, writeAtomically } from "./atomic.ts";
export { createFileError } from "./file-error.ts";
export { type FileTable, openFile } from "./open.ts";
export { type FileOutput, planFileOutput } from "./output.ts";
