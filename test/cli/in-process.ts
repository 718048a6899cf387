// Runs the command in the test's process, which is much faster than spawning it and exposes error codes.
import { onTestFinished, vi } from "vitest";
import { runProgram } from "../../src/cli/program.ts";
import { renderMessage } from "../../src/diagnostics/diagnostic.ts";
import { FLAG_SYNTAX } from "../../src/jobs/command-line.ts";
import { createWorkspace } from "./run.ts";

/** A temporary working directory with `files` and small.csv, and functions that run the command in it. */
export function enterWorkspace(files = {}) {
  const { getPath, readFile, listFiles } = createWorkspace(files);
  const [directory, argv] = [process.cwd(), process.argv];
  process.chdir(getPath("."));
  onTestFinished(() => process.chdir(directory));

  async function runCommand(line) {
    const args = Array.isArray(line) ? line : line.split(" ");
    const output = { stdout: "", stderr: "" };
    const spies = ["stdout", "stderr"].map((name) =>
      vi.spyOn(process[name], "write").mockImplementation((chunk, callback) => {
        output[name] += Buffer.from(chunk).toString();
        if (typeof callback === "function") callback();
        return true;
      }),
    );
    process.argv = [...argv.slice(0, 2), ...args];
    try {
      await runProgram(args);
    } finally {
      process.argv = argv;
      for (const spy of spies) spy.mockRestore();
    }
    return output;
  }

  const getOutput = async (line) => (await runCommand(line)).stdout;
  return {
    getPath,
    readFile,
    listFiles,
    runCommand,
    getOutput,
    getJson: async (line) =>
      JSON.parse(await getOutput(Array.isArray(line) ? [...line, "--json"] : `${line} --json`)),
    /** The code and the message, in flag syntax, of a run that must fail. */
    getError: (line) =>
      runCommand(line).then(
        () => Promise.reject(new Error("The command succeeded.")),
        (error) => ({
          code: error.code,
          message: error.parts ? renderMessage(error, FLAG_SYNTAX) : error.message,
        }),
      ),
  };
}

export function listCodes({ diagnostics }) {
  return diagnostics.map(({ code }) => code);
}
