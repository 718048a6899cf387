import type { Progress } from "../../options/fit-options.ts";
import { createElement } from "./dom.ts";

/** A task that ends sooner shows no progress indicator, which would only flicker. */
const PROGRESS_DELAY_MS = 250;

/** The live region and progress bar of one task. */
export class TaskStatus {
  readonly #region: HTMLElement;
  readonly #bar: HTMLProgressElement;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(region: HTMLElement, bar: HTMLProgressElement) {
    this.#region = region;
    this.#bar = bar;
  }

  start(text: string): void {
    this.#timer ??= setTimeout(() => {
      this.#bar.hidden = false;
      this.#announce(`${text}…`);
    }, PROGRESS_DELAY_MS);
  }

  readonly showProgress = ({ stage, done }: Progress): void => {
    this.#bar.value = done;
    if (!this.#bar.hidden) this.#announce(`${stage[0].toUpperCase()}${stage.slice(1)}…`);
  };

  /** By default `outcome` is only for screen readers, since the result itself is visible. */
  finish(outcome: string, className = "visually-hidden"): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    Object.assign(this.#bar, { hidden: true, value: 0 });
    this.#announce(outcome, className);
  }

  #announce(text: string, className = ""): void {
    if (this.#region.textContent !== text)
      this.#region.replaceChildren(createElement("span", { className }, text));
  }
}
