/** The report's style sheet, which the page shares. */
export const REPORT_CSS = `
:root {
  color-scheme: light dark;
  --paper: #fff;
  --wash: #f4f6f9;
  --rule: #dde1e8;
  --ink: #1c2128;
  --soft: #57606c;
  --accent: #1f66b0;
  font: 15px/1.55 Inter, system-ui, sans-serif;
  color: var(--ink);
  background: var(--paper);
}
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #14171c; --wash: #1c2129; --rule: #313844; --ink: #e6e9ee; --soft: #9ea8b5; --accent: #7db7f0; }
}
* { box-sizing: border-box; }
body { margin: 0; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
h1, h2, p, li, dd { overflow-wrap: anywhere; }
h1 { margin: 0 0 .5rem; font-size: clamp(1.4rem, 4.5vw, 1.8rem); line-height: 1.22; font-weight: 650; letter-spacing: -.02em; }
h2 { margin: 2.6rem 0 .5rem; font-size: 1.13rem; font-weight: 620; letter-spacing: -.01em; }
p, ul { margin: .5rem 0; }
ul { padding-left: 1.2rem; }
li + li { margin-top: .3rem; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .15rem 1rem; margin: .8rem 0; }
dt { color: var(--soft); }
dd { margin: 0; }
.strong { font-weight: 620; }
.dim { color: var(--soft); }
p.dim, summary { color: var(--soft); font-size: .9rem; }
summary { cursor: pointer; }
.caption { margin-top: 2rem; break-after: avoid; }
figure { margin: 1.4rem 0; break-inside: avoid; }
figure svg { display: block; max-width: 100%; height: auto; overflow: visible; }
.scroll {
  margin: .8rem 0;
  overflow-x: auto;
  /* A shadow at the right indicates overflow. A gradient that scrolls with the table covers it at the end. */
  background:
    linear-gradient(to left, var(--paper) 16px, transparent) right / 40px 100% no-repeat local,
    linear-gradient(to left, var(--rule), transparent) right / 14px 100% no-repeat;
}
table { min-width: 100%; border-collapse: collapse; font-size: .9rem; }
table:not(:has(th:nth-child(5))) { min-width: min(100%, 28rem); }
th, td { padding: .4rem .65rem; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
th { color: var(--soft); font-size: .8rem; font-weight: 500; vertical-align: bottom; }
:is(th, td):first-child { padding-left: 0; }
:is(th, td):last-child { padding-right: 0; }
.text { text-align: left; font-variant-numeric: normal; }
.long { min-width: 12rem; white-space: normal; overflow-wrap: anywhere; }
.grouped :is(th, td) { width: 10%; padding-block: .25rem; }
.group-start { border-left: 1px solid var(--rule); }
.flag { white-space: nowrap; }
.chip { vertical-align: middle; font-size: 11px; font-weight: 600; text-anchor: middle; }
pre { margin: .8rem 0; padding: .8rem 1rem; border-radius: 8px; background: var(--wash); white-space: pre-wrap; overflow-wrap: anywhere; }
pre, code { font: .85rem/1.6 ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
`;
