#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// Compiling the bundle takes longer than a small job. The cache covers only the modules that are loaded after this call.
enableCompileCache();
const { reportFailure } = await import("./failure.ts");
const { runProgram } = await import("./program.ts");

// EPIPE, as from `| head`, is not an error: the job's other outputs are still written.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exit(stream === process.stdout ? reportFailure(error) : 1);
  });
}
process.on("uncaughtException", (error) => process.exit(reportFailure(error)));

runProgram(process.argv.slice(2)).catch((error: unknown) => {
  process.exitCode = reportFailure(error);
});
