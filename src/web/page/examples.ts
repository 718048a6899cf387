/// <reference types="vite/client" />
import { createElement, getElement } from "./dom.ts";
import { openFile, type Settings } from "./state.ts";

type TextLoader = () => Promise<{ default: string }>;

interface Example extends Omit<Settings, "kind"> {
  title: string;
  description: string;
  credit: string;
  load: TextLoader;
  geometry?: { name: string; load: TextLoader };
}

/** By the stem of the file's name. */
const EXAMPLES: Record<string, Example> = {
  penguins: {
    title: "Penguins",
    description: "Can two measurements find three species?",
    credit: "Gorman and Palmer Station LTER, CC0",
    load: () => import("../../../examples/penguins.csv?raw"),
    columns: ["bill_length_mm", "flipper_length_mm"],
    values: { truth: "species" },
  },
  county_unemployment_by_fips: {
    title: "Unemployment",
    description: "Five classes on a map of US counties",
    credit: "US Bureau of Labor Statistics and Census Bureau, public domain",
    load: () => import("../../../examples/county_unemployment_by_fips.csv?raw"),
    geometry: {
      name: "us_counties.topojson",
      load: () => import("../../../examples/us_counties.topojson?raw"),
    },
    values: { method: "kmeans", k: "5" },
  },
  country_populations: {
    title: "Populations",
    description: "187 countries, with a very long tail",
    credit: "Free data from gapminder.org, CC BY 4.0",
    load: () => import("../../../examples/country_populations.csv?raw"),
    values: { method: "lognormal", k: "5" },
  },
  iris: {
    title: "Irises",
    description: "150 flowers in four columns",
    credit: "Fisher and Anderson, from UCI, CC BY 4.0",
    load: () => import("../../../examples/iris.csv?raw"),
    values: { k: "3", truth: "species" },
  },
};

export function isExampleId(id: string): boolean {
  return Object.hasOwn(EXAMPLES, id);
}

export async function openExample(id: string, settings?: Settings): Promise<void> {
  const { load, geometry, columns, values } = EXAMPLES[id];
  const [file, geometryFile] = await Promise.all([
    loadFile(`${id}.csv`, load),
    geometry && loadFile(geometry.name, geometry.load),
  ]);
  openFile(file, { id, settings: settings ?? { kind: "fit", columns, values }, geometry: geometryFile });
}

async function loadFile(name: string, load: TextLoader): Promise<File> {
  return new File([(await load()).default], name);
}

export function renderExamples(): void {
  const buttons = Object.entries(EXAMPLES).map(([id, { title, description, credit }]) =>
    createElement(
      "button",
      { type: "button", className: "example", onclick: () => openExample(id) },
      `${title} `,
      createElement("span", { className: "hint" }, description),
      " ",
      createElement("small", {}, credit),
    ),
  );
  getElement("examples").replaceChildren(...buttons);
}
