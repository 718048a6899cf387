import "virtual:report.css";
import "./controls.css";
import "./page.css";
import "./welcome.css";
import { type Input, type Job, toFailure } from "../protocol.ts";
import { WorkerClient } from "./client.ts";
import { getElement } from "./dom.ts";
import { clearDownloadStatus, listenForDownloads, renderDownloads } from "./downloads.ts";
import { clearFailure, showFailure } from "./errors.ts";
import { renderExamples } from "./examples.ts";
import { listenForFiles } from "./files.ts";
import { listenToForm, renderForm, showSelectedK } from "./form.ts";
import { deriveInput, deriveJob, deriveLayout } from "./layout.ts";
import { startNavigation } from "./navigation.ts";
import { clearResult, listenToResults, showResult } from "./results.ts";
import { getState, type State, subscribe, updateState } from "./state.ts";
import { TaskStatus } from "./status.ts";

const client = new WorkerClient();
const status = new TaskStatus(getElement("status"), getElement("progress"));

/** The latest task, by its serialized argument. Starting another aborts it. */
let currentTask: { key: string; controller: AbortController } | undefined;

/** Renders the form, and starts the task whose result the state calls for. */
function handleStateChange(state: State, previous: State): void {
  const { outline, source } = state;
  if (source?.fileId !== previous.source?.fileId) {
    clearOutput();
    clearDownloadStatus();
    showSelectedK(undefined);
    getElement<HTMLDetailsElement>("reading").open = false;
  }
  renderForm(state, outline && deriveLayout(state, outline));
  const input = deriveInput(state);
  if (!input) return;
  const job = getCurrentJob();
  if (job) startTask(job, (signal) => runJob(job, signal));
  else if (outline?.failure && isOutlineCurrent(state))
    startTask(outline, () => Promise.reject(outline.failure));
  else startTask(input, (signal) => openInput(input, signal));
}

function isOutlineCurrent(state: State): boolean {
  return JSON.stringify(state.outline?.readValues) === JSON.stringify(deriveInput(state)?.readValues);
}

/** The job that the form shows, once its input is open. */
function getCurrentJob(): Job | undefined {
  const state = getState();
  const { outline } = state;
  return outline && !outline.failure && isOutlineCurrent(state)
    ? deriveJob(state, deriveLayout(state, outline))
    : undefined;
}

async function openInput(input: Input, signal: AbortSignal): Promise<void> {
  clearOutput();
  updateState({ outline: await client.call("open", input, { signal, onProgress: status.showProgress }) });
}

async function runJob(job: Job, signal: AbortSignal): Promise<void> {
  const result = await client.call("run", job, { signal, onProgress: status.showProgress });
  showSelectedK(result.k);
  renderDownloads(job, result);
  finishTask(showResult(job, result));
}

function startTask(argument: object, run: (signal: AbortSignal) => Promise<void>): void {
  const key = JSON.stringify(argument);
  if (key === currentTask?.key) return;
  currentTask?.controller.abort();
  const controller = new AbortController();
  currentTask = { key, controller };
  clearFailure();
  getElement("result").ariaBusy = "true";
  status.start("Working");
  run(controller.signal).catch((error) => {
    // The previous result no longer matches the form.
    clearOutput();
    finishTask("");
    showFailure(toFailure(error));
  });
}

function finishTask(outcome: string): void {
  getElement("result").ariaBusy = "false";
  status.finish(outcome);
}

function clearOutput(): void {
  clearResult();
  renderDownloads();
}

renderExamples();
listenForFiles();
listenToForm();
listenToResults();
listenForDownloads(client, getCurrentJob);
startNavigation();
subscribe(handleStateChange);
