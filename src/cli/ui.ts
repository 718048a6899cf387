import { Command } from "commander";
import { createInputError, formatValue } from "../diagnostics/diagnostic.ts";

/** `distcut ui`: serves the browser page to this computer only. */
export function createUiCommand(): Command {
  return new Command("ui")
    .description("Serves a page, to this computer only, on which to drop a file and see its groups.")
    .option("--port <number>", "the port to listen on; by default any free one")
    .action(async ({ port = "0" }: { port?: string }) => {
      if (!/^\d+$/.test(port) || Number(port) > 65535)
        throw createInputError(
          "INVALID_OPTION",
        )`--port must be an integer from 0 to 65535; received ${formatValue(port)}. Omit it to get a free port.`;
      const { servePage } = await import("./page-server.ts");
      // This path resolves equally from src/cli and from dist/cli.
      const { url } = await servePage(new URL("../../dist/web/", import.meta.url), Number(port));
      process.stdout.write(`Open ${url} in your browser. Press Ctrl-C to stop.\n`);
    });
}
