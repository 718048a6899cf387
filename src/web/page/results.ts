// Renders a job's result, and the snippets that repeat it.
import { html, Markup } from "../../report/html/markup.ts";
import { type FigureRenderer, renderCommand, renderHtml } from "../../report/html/render.ts";
import type { Job, JobResult } from "../protocol.ts";
import { createElement, downloadFile, getElement, setMarkup } from "./dom.ts";
import { PAGE_SYNTAX } from "./labels.ts";
import { getState, setValues } from "./state.ts";

const COPIED_LABEL_DURATION_MS = 1500;

const container = getElement("result");

let displayed: { job: Job; result: JobResult; width: number } | undefined;

/** Replaces the displayed result, and returns its heading. */
export function showResult(job: Job, result: JobResult): string {
  const width = container.clientWidth;
  const renderFigure: FigureRenderer = (draw) =>
    html`<figure>${new Markup(draw({ document, width, legend: false }).outerHTML)}</figure>`;
  displayed = { job, result, width };
  setMarkup(container, renderHtml(result.blocks, { renderFigure, syntax: PAGE_SYNTAX }));
  if (job.kind === "compare") addMethodButtons(result.k as number);
  getElement("repeat").hidden = false;
  getElement("source-name").textContent = [job.input, ...Object.values(job.attachments)]
    .flatMap((source) => source?.file.name ?? [])
    .join(" and ");
  getElement("save-example").hidden = getState().source?.exampleId === undefined;
  setMarkup(getElement("command"), renderCommand(result.command));
  getElement("code").textContent = result.code;
  return container.querySelector("h1")?.textContent ?? "";
}

export function clearResult(): void {
  displayed = undefined;
  container.replaceChildren();
  getElement("repeat").hidden = true;
}

export function listenToResults(): void {
  const redraw = (): void => {
    const { clientWidth } = container;
    if (displayed && clientWidth > 0 && clientWidth !== displayed.width)
      showResult(displayed.job, displayed.result);
  };
  // In the next frame, since drawing changes the observed height.
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(container);
  getElement("save-example").addEventListener("click", () => {
    for (const source of [displayed?.job.input, displayed?.job.attachments.geometry])
      if (source) downloadFile(source.file);
  });
  for (const id of ["command", "code"]) copyOnClick(getElement(`copy-${id}`), getElement(id));
}

function addMethodButtons(k: number): void {
  for (const row of container.querySelectorAll<HTMLTableRowElement>("tr[data-key]")) {
    const method = row.dataset.key as string;
    const properties = {
      type: "button",
      ariaLabel: `Use this: ${method}`,
      onclick: () => useComparedMethod(method, k),
    } as const;
    row.cells[0].prepend(createElement("button", { ...properties, className: "use-method" }, "Use this"));
  }
}

/** A comparison runs each method with the shared options only, so those that apply just to a fit are reset. */
function useComparedMethod(method: string, k: number): void {
  const { univariate, multivariate } =
    getState().outline?.catalog.methods.find(({ name }) => name === method) ?? {};
  const resetNames = [...Object.keys({ ...univariate?.options, ...multivariate?.options }), "each", "by"];
  setValues(
    { ...Object.fromEntries(resetNames.map((name) => [name, ""])), method, k: String(k) },
    { kind: "fit" },
  );
  getElement("tab-fit").focus();
  scrollTo(0, 0);
}

function copyOnClick(button: HTMLElement, source: HTMLElement): void {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is hosted without HTTPS has no clipboard API.
      getSelection()?.selectAllChildren(source);
      button.textContent = "Selected";
    }
    setTimeout(() => button.replaceChildren(label), COPIED_LABEL_DURATION_MS);
  });
}
