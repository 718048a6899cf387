import { createInputError } from "../../diagnostics/diagnostic.ts";

const REASON_BY_ERRNO: Record<string, string> = {
  ENOENT: "there is no such file or directory. Check the path",
  ENOTDIR: "a component of the path is not a directory. Check the path",
  EISDIR: "it is a directory. Name a file",
  EACCES: "permission is denied. Check its permissions",
  EPERM: "permission is denied. Check its permissions, and close it in other programs",
  EBUSY: "another program has it open. Close it there",
  EROFS: "the file system is read-only. Choose another directory",
  ENOSPC: "the disk is full. Free some space",
  EDQUOT: "the disk quota is exceeded. Free some space",
  EFBIG: "it exceeds the file system's size limit. Choose another directory",
  ENAMETOOLONG: "the name is too long. Shorten it",
  ELOOP: "its symbolic links form a cycle. Check the path",
};

/** An InputError for a system error that the user can remedy; any other error unchanged. */
export function createFileError(error: unknown, verb: "read" | "write", path: string): unknown {
  const reason = REASON_BY_ERRNO[(error as NodeJS.ErrnoException).code ?? ""];
  if (!reason) return error;
  const code = verb === "read" ? "UNREADABLE_FILE" : "UNWRITABLE_FILE";
  return createInputError(code, { cause: error })`Cannot ${verb} ${path}: ${reason}.`;
}
