import { type PlotOptions, plot } from "@observablehq/plot";
import { createInputError, option } from "../../diagnostics/diagnostic.ts";
import { FONT_SIZE, truncateText } from "./text.ts";

/** About 3,000 characters. */
const MAX_DESCRIPTION_WIDTH = 20_000;
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** The document and layout options of a figure. */
export interface Canvas {
  document: Document;
  width: number;
  /** The height of the plot area. The default depends on `width`. */
  height?: number;
  /** Whether to draw the legend. */
  legend: boolean;
  title?: string;
}

/** A vertical section of a figure. */
export interface Block {
  node: Element;
  height: number;
}

let fallbackDocument: Document | undefined;

/** The page's document, or in Node one of linkedom's. */
export function getDefaultDocument(): Document {
  if (typeof document !== "undefined") return document;
  // Bundlers would follow an import, and add linkedom to every page.
  const requireModule = globalThis.process?.getBuiltinModule?.("module").createRequire(import.meta.url);
  if (!requireModule)
    throw createInputError(
      "NO_DOCUMENT",
    )`This environment has no DOM. Pass a document, such as linkedom's, as ${option("document")}.`;
  fallbackDocument ??= requireModule("linkedom").parseHTML("<html></html>").document as Document;
  return fallbackDocument;
}

/** Creates an SVG element. Pass user text as a child: linkedom does not escape attributes. */
export function createElement(
  { document }: Canvas,
  name: string,
  attributes: Record<string, string | number>,
  ...children: (Element | string)[]
): SVGElement {
  const node = document.createElementNS(SVG_NAMESPACE, name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.append(...children);
  return node;
}

/** A plot as a block, without Plot's style element, which a strict Content-Security-Policy rejects. */
export function createPlotBlock(canvas: Canvas, options: PlotOptions & { height: number }): Block {
  const { children } = plot({ document: canvas.document, width: canvas.width, ...options });
  const marks = Array.from(children).filter(({ localName }) => localName !== "style");
  return { node: createElement(canvas, "g", {}, ...marks), height: options.height };
}

/** A left-aligned line of text. */
export function createTextBlock(
  canvas: Canvas,
  text: string,
  attributes: Record<string, string | number>,
): Block {
  const textAttributes = { y: 14, "text-anchor": "start", ...attributes };
  return {
    node: createElement(canvas, "text", textAttributes, truncateText(text, canvas.width)),
    height: 20,
  };
}

/** Stacks the blocks vertically. */
export function stackBlocks(canvas: Canvas, blocks: Block[]): Block {
  let height = 0;
  const rows = blocks.map((block) => {
    const row = createElement(canvas, "g", { transform: `translate(0,${height})` }, block.node);
    height += block.height;
    return row;
  });
  return { node: createElement(canvas, "g", {}, ...rows), height };
}

/** Arranges the blocks in `columns` columns, `step` pixels apart. */
export function arrangeInGrid(canvas: Canvas, blocks: Block[], columns: number, step: number): Block {
  const rowHeight = Math.max(...blocks.map(({ height }) => height));
  const cells = blocks.map(({ node }, index) => {
    const transform = `translate(${(index % columns) * step},${Math.floor(index / columns) * rowHeight})`;
    return createElement(canvas, "g", { transform }, node);
  });
  return {
    node: createElement(canvas, "g", {}, ...cells),
    height: Math.ceil(blocks.length / columns) * rowHeight,
  };
}

/** A block for each item, in two columns if the canvas is wide enough. */
export function arrangeSideBySide<Item>(
  canvas: Canvas,
  items: Item[],
  draw: (item: Item, canvas: Canvas) => Block,
): Block {
  const columns = canvas.width < 560 ? 1 : Math.min(items.length, 2);
  const step = (canvas.width + 20) / columns;
  const blocks = items.map((item) => draw(item, { ...canvas, width: step - 20 }));
  return arrangeInGrid(
    canvas,
    blocks.map(({ node, height }) => ({ node, height: height + 10 })),
    columns,
    step,
  );
}

/** The root element of a figure. Its text and rules inherit `currentColor`. */
export function createFigure(canvas: Canvas, description: string, blocks: Block[]): SVGSVGElement {
  const { width, title } = canvas;
  const heading =
    title === undefined
      ? []
      : [{ ...createTextBlock(canvas, title, { "font-weight": 600, "font-size": 13 }), height: 26 }];
  const { node, height } = stackBlocks(canvas, [...heading, ...blocks]);
  const attributes = {
    xmlns: SVG_NAMESPACE,
    role: "img",
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    fill: "currentColor",
    "font-family": "Inter, system-ui, sans-serif",
    "font-size": FONT_SIZE,
    "text-anchor": "middle",
  };
  const svg = createElement(
    canvas,
    "svg",
    attributes,
    createElement(canvas, "title", {}, truncateText(description, MAX_DESCRIPTION_WIDTH)),
    node,
  );
  for (const mark of Array.from(svg.querySelectorAll("*"))) truncateCoordinates(mark);
  return svg as SVGSVGElement;
}

/** Two decimals of a pixel are sufficient, and halve the file size. */
function truncateCoordinates(mark: Element): void {
  for (const { name, value } of Array.from(mark.attributes)) {
    const truncated = value.replace(/(\.\d\d)\d+(?![\de])/g, "$1");
    if (truncated !== value) mark.setAttribute(name, truncated);
  }
}
