import { formatCell } from "../cells/cell.ts";
import { isNumber } from "../cells/number.ts";
import type { Cell } from "../types.ts";

const IDENTIFIER_WORD =
  /^(ids?|uid|uuid|guid|geoid\d*|objectid|fid|gid|rowid|idx|key|code|fips|isbn|ean|sku|ssn|iban|phone|tele(phone|fon)|zip\d?|zipcode|postal|post(al)?code|plz|postleitzahl|cep|pincode)$/;
const COUNTER_NAME = /^(#|no\.?|nr\.?|row|row[ _]?(num|number|names?)|unnamed: \d+|__index_level_\d+__)$/i;
/** These can also name a measure, so the values must agree. pandas and R leave their index unnamed. */
const SERIAL_NAME = /^(|index|account|konto|invoice|.+ (no|num)|.+(nr|number|nummer|numero|número)|.{2,}id)$/;
/** Ordinary words that end in "id". */
const WORD_ENDING_IN_ID =
  /(aid|valid|acid|brid|humid|liquid|fluid|solid|lipid|rapid|covid|[lrv]oid|(^| )(bid|grid|mid))$/;
const TIME_NAME = /(^| )(ts|at|created|updated)$|time|date|datum|epoch/;
const DATE_NAME = /(^| )(date|datum|datetime|timestamp)( |$)|^day$/;
const YEAR_NAME = /^(year|yr|jahr|année|annee|año|ano|anno)$/;
/** Unix times from 1995 to 2040, in seconds. */
const UNIX_TIME_RANGE = [8e8, 2.2e9];
/** A spreadsheet's day numbers for the same years. */
const SERIAL_DATE_RANGE = [34_700, 51_100];
const MIN_COUNTER_LENGTH = 3;
/** Fewer values share a pattern by chance too often. */
const MIN_PATTERN_LENGTH = 20;

/**
 * How sure it is that a numeric column labels its rows instead of measuring them. A "likely" column, such as a
 * timestamp, is still used by default where there is no other.
 */
export function classifyIdentifier(name: string, cells: Cell[]): "certain" | "likely" | undefined {
  const texts = cells.filter(isNumber).map((cell) => formatCell(cell).trim().replace(/\.0$/, ""));
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [""];
  const phrase = words.join(" ");
  const values = texts.map(Number);
  if (TIME_NAME.test(phrase) && (values.every(isUnixTime) || texts.every(isCompactDate))) return "likely";
  if (DATE_NAME.test(phrase) && values.every(isSerialDate)) return "likely";
  if (!texts.every((text) => /^-?\d+$/.test(text))) return undefined;
  if (words[0] === "id" || IDENTIFIER_WORD.test(words[words.length - 1]) || COUNTER_NAME.test(name))
    return "certain";
  if (texts.some((text) => /^0\d/.test(text))) return "certain";
  const hasConstantStep = (step: number): boolean =>
    values.every((value, row) => value === values[0] + row * step);
  if (texts.length >= MIN_COUNTER_LENGTH && (values[0] === 0 || values[0] === 1) && hasConstantStep(1))
    return "certain";

  const isUnique = new Set(texts).size === texts.length;
  const width = texts.every((text) => text.length === texts[0].length) ? texts[0].length : 0;
  const isSerialName = SERIAL_NAME.test(phrase) && !WORD_ENDING_IN_ID.test(phrase);
  if (isSerialName && (isUnique || (phrase !== "" && (width >= 4 || phrase.endsWith("id")))))
    return "certain";
  if (YEAR_NAME.test(phrase) && width === 4) return "likely";
  // Account numbers and timestamps have many digits, and equally many. Large amounts are rounded or vary in length.
  const isLongCode = width >= 9 && 2 * texts.filter((text) => text.endsWith("000")).length < texts.length;
  const isCode = isLongCode || texts.every(isCompactDate) || hasConstantStep(1);
  return texts.length >= MIN_PATTERN_LENGTH && isCode ? "likely" : undefined;
}

function isUnixTime(value: number): boolean {
  const [min, max] = UNIX_TIME_RANGE;
  return [1, 1e3, 1e6, 1e9].some(
    (ticksPerSecond) => value >= min * ticksPerSecond && value <= max * ticksPerSecond,
  );
}

function isSerialDate(value: number): boolean {
  return value >= SERIAL_DATE_RANGE[0] && value <= SERIAL_DATE_RANGE[1];
}

/** 20240331, 202403 or 20240331120000. */
function isCompactDate(text: string): boolean {
  return /^(19|20)\d\d(0[1-9]|1[0-2])([0-3]\d(\d{4}|\d{6})?)?$/.test(text);
}
