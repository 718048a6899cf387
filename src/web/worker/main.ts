import { createInputError } from "../../diagnostics/diagnostic.ts";
import { type TaskReply, type TaskRequest, toFailure } from "../protocol.ts";
import { createTasks } from "./tasks.ts";

const PROGRESS_INTERVAL_MS = 100;

const sendReply = (reply: TaskReply): void => postMessage(reply);

let lastProgressTime = 0;

const tasks = createTasks((progress) => {
  if (performance.now() - lastProgressTime < PROGRESS_INTERVAL_MS) return;
  lastProgressTime = performance.now();
  sendReply({ progress });
});

addEventListener("message", async ({ data: { task, argument } }: MessageEvent<TaskRequest>) => {
  const { file } = "input" in argument ? argument.input : argument;
  try {
    // Fails if the file has changed on disk, in which case the cached rows are stale.
    await file.slice(0, 1).arrayBuffer();
    sendReply({ result: await tasks[task](argument as never) });
  } catch (error) {
    const isUnreadable =
      error instanceof DOMException && /^(NotReadable|NotFound|Abort)Error$/.test(error.name);
    const unreadableError = createInputError(
      "FILE_UNREADABLE",
    )`${file.name} can no longer be read: it was edited, moved or deleted after it was opened. Open it again with “Open a file…”.`;
    sendReply({ failure: toFailure(isUnreadable ? unreadableError : error) });
  }
});
