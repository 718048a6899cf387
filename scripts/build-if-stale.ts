// In a checkout, npx runs `prepare` before every command, so an unchanged tree must not be built again.
import { spawnSync } from "node:child_process";
import { isStale } from "./stale.ts";

const LAST_BUILD_OUTPUT = "dist/web/index.html";

if (isStale(LAST_BUILD_OUTPUT, ["src", "examples", "scripts", "package.json", "tsdown.config.ts"])) {
  // The build's output goes to stderr, since `npm pack` names its tarball on stdout.
  process.exitCode =
    spawnSync("npm run --silent build", { shell: true, stdio: ["ignore", 2, 2] }).status ?? 1;
}
