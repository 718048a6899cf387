import { DOMParser } from "linkedom";
import { expect } from "vitest";

export const MARKUP_TEXT = `<script>alert("x")</script> & 'a' &amp; \u0007`;

export const selectAll = (node, selector) => [...node.querySelectorAll(selector)];
export const getTexts = (node) => selectAll(node, "text").map(({ textContent }) => textContent);
export const getNumber = (node, attribute) => Number(node.getAttribute(attribute));
export const withCode = (code) => expect.objectContaining({ code });
export const parseHtml = (text) => new DOMParser().parseFromString(text, "text/html");

/** A histogram's bars, with their ends and heights in pixels. */
export function getBars(figure) {
  return selectAll(figure, "[aria-label=rect] rect").map((bar) => ({
    left: getNumber(bar, "x"),
    right: getNumber(bar, "x") + getNumber(bar, "width"),
    height: getNumber(bar, "height"),
    fill: bar.getAttribute("fill"),
  }));
}

/** Whether any coordinate is not a finite number. */
export const hasInvalidCoordinate = (figure) => /NaN|Infinity|undefined/.test(figure.outerHTML);
