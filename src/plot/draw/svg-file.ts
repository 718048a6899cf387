const MARGIN = 16;
const DARK_MODE_CSS =
  "@media (prefers-color-scheme:dark){.distcut{color:#e6e9ee}.distcut>rect{fill:#14171c}}";

/**
 * Serializes a figure as an SVG file, with a margin and a background that follows the viewer's light or dark
 * preference.
 *
 * @example
 * writeFileSync("prices.svg", toSVG(plot(prices, fit)));
 */
export function toSVG(figure: SVGSVGElement): string {
  const [width, height] = ["width", "height"].map((side) => Number(figure.getAttribute(side)) + 2 * MARGIN);
  const copy = figure.cloneNode(true) as SVGSVGElement;
  for (const [name, value] of Object.entries({ x: MARGIN, y: MARGIN, overflow: "visible" })) {
    copy.setAttribute(name, String(value));
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" class="distcut" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" color="#1c2128">`,
    `<style>${DARK_MODE_CSS}</style>`,
    `<rect width="${width}" height="${height}" rx="8" fill="#fff"/>`,
    // Browsers serialize this entity, which XML does not define.
    copy.outerHTML.replaceAll("&nbsp;", "&#160;"),
    "</svg>\n",
  ].join("\n");
}
