// Writes queries with their values in place, so that what "Show the query" gives runs as it stands.

import { ENUMS } from "../state.js";
import { attributesOf, categoryOf, phraseOf } from "../vocabulary.js";

export const STYLE = "style { key name estimated }";
export const SUPPORT = "support { share discountedShare weight upperBound count total posts authors lift distinctiveness }";

const given = (object) => Object.entries(object).filter(([, value]) => value !== undefined && value !== "");

const pairs = (object) => given(object).map(([name, value]) => `${name}: ${literal(value, name)}`);

function literal(value, name) {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value === "object") return `{${pairs(value).join(", ")}}`;
  return ENUMS.includes(name) && /^\w+$/.test(value) ? value.toUpperCase() : JSON.stringify(value);
}

const indented = (lines) => lines.join("\n").replace(/^/gm, "  ");

export function field(name, values, ...selection) {
  const written = pairs(values);
  const oneLine = written.join(", ");
  const head = !oneLine ? name : oneLine.length < 70 ? `${name}(${oneLine})` : `${name}(\n${indented(written)}\n)`;
  return selection.length ? `${head} {\n${indented(selection)}\n}` : head;
}

export const query = (...fields) => `{\n${indented(fields.flat())}\n}`;

/** One field for each of some things. The answer's values come back in the same order. */
export const queryEach = (things, fieldOf) => query(things.map((thing, index) => `q${index}: ${fieldOf(thing)}`));

const RANGE = /^\s*(-?\d*\.?\d+)?\s*\.\.\s*(-?\d*\.?\d+)?\s*$/;

/** The names in a typed list, if it has any. */
function listOf(text = "", separator = ",") {
  const names = text.split(separator).map((name) => name.trim());
  return names.some(Boolean) ? names.filter(Boolean) : undefined;
}

/** From "luxury, street", or a range such as "100..500" or "100..". */
function columnFilter(name, text = "") {
  const range = text.match(RANGE);
  const [min, max] = range?.slice(1).map((end) => end && Number(end)) ?? [];
  return range ? { name, min, max } : { name, values: listOf(text) };
}

/** The `occasion` and `among` arguments that the filters stand for. */
export function sliceOf({ occasion, gender, ageGroup, country, city, season, since, until, stated, ...typed }) {
  const among = {
    ...{ gender, ageGroup, country, city, season, since, until },
    countries: listOf(typed.countries),
    cities: listOf(typed.cities),
    hashtags: listOf(typed.hashtag, /[\s,]/),
    columns: typed.column && [columnFilter(typed.column, typed.values)],
    statedOccasion: stated && true,
  };
  return { occasion, among: given(among).length ? among : undefined };
}

export function styleInput(key) {
  const attributes = Object.entries(attributesOf(key)).map(([dimension, value]) => ({ dimension, value }));
  return { category: categoryOf(key), attributes: attributes.length ? attributes : undefined, text: phraseOf(key) };
}

export const dimensionsOf = (by) => by?.split(",");
