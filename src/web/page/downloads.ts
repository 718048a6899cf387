// A download is made from the job that the form shows at the click, even if its result is still being computed.
import { renderMessage } from "../../diagnostics/diagnostic.ts";
import { FLAG_SYNTAX } from "../../jobs/command-line.ts";
import { renderHtmlFile, renderSvgFile } from "../../report/html/file.ts";
import { getFileStem, type Job, type JobResult, toFailure } from "../protocol.ts";
import type { CallOptions, WorkerClient } from "./client.ts";
import { downloadFile, getElement } from "./dom.ts";
import { PAGE_SYNTAX } from "./labels.ts";
import { TaskStatus } from "./status.ts";

type FileFactory = (client: WorkerClient, job: Job, options: CallOptions) => Promise<File>;

const FILE_FACTORIES = {
  labeled: (client, job, options) => client.call("createLabeledFile", job, options),
  model: (client, job, options) => client.call("createModelFile", job, options),
  figure: createRenderingFactory(".svg", "image/svg+xml", ({ scene }) => scene && renderSvgFile(scene)),
  map: createRenderingFactory("-map.svg", "image/svg+xml", ({ map }) => map && renderSvgFile(map)),
  report: createRenderingFactory("-report.html", "text/html", ({ blocks, command }) =>
    renderHtmlFile(blocks, { command, syntax: FLAG_SYNTAX }),
  ),
} satisfies Record<string, FileFactory>;

const status = new TaskStatus(getElement("download-status"), getElement("download-progress"));

export function listenForDownloads(client: WorkerClient, getJob: () => Job | undefined): void {
  for (const [name, createFile] of Object.entries(FILE_FACTORIES)) {
    getElement(`save-${name}`).addEventListener("click", async () => {
      const job = getJob();
      if (!job) return;
      clearDownloadStatus();
      status.start("Preparing the download");
      try {
        const file = await createFile(client, job, { onProgress: status.showProgress });
        downloadFile(file);
        status.finish(`Created ${file.name}`);
      } catch (error) {
        status.finish(`The download failed. ${renderMessage(toFailure(error), PAGE_SYNTAX)}`, "error");
      }
    });
  }
}

/** Shows the buttons of the files that `result` has, or none without one. */
export function renderDownloads(job?: Job, result?: JobResult): void {
  getElement("downloads").hidden = !result;
  const isAvailable = {
    labeled: job?.kind === "fit" || job?.kind === "apply",
    model: job?.kind === "fit",
    figure: result?.scene,
    map: result?.map,
  };
  for (const [name, value] of Object.entries(isAvailable)) getElement(`save-${name}`).hidden = !value;
}

export function clearDownloadStatus(): void {
  status.finish("");
}

/** Figures are drawn on the main thread, which has the DOM. */
function createRenderingFactory(
  suffix: string,
  type: string,
  render: (result: JobResult) => string | undefined,
): FileFactory {
  return async (client, job, options) => {
    const text = render(await client.call("run", job, options));
    if (text === undefined) throw new Error("This result has no such figure.");
    return new File([text], getFileStem(job.input.file.name) + suffix, { type });
  };
}
