// The names that the server knows, and how they read.

import { ask } from "./api/server.js";

const QUERY = `{
  taxonomy {
    occasions { name phrase }
    groups
    groupLabels { name phrase }
    categories { name phrase group }
    dimensions { name categories values { name phrase } }
  }
  coverage {
    looks gender ageGroup country city season date
    occasions { name }
    columns { name }
    countries(first: 300) { name }
    cities(first: 300) { name }
  }
  whatToWear(category: "clothing", minCount: 1, first: 1) { style { key } }
  catalogues { name }
}`;

const REGIONS = new Intl.DisplayNames(["en"], { type: "region" });

// The filters, and the field of `known` that gives the share of the looks with a value for each.
export const NEEDS = {
  ageGroup: "ageGroup",
  country: "country",
  city: "city",
  countries: "country",
  cities: "city",
  season: "season",
  since: "date",
  until: "date",
};

export const UPPER = ["top", "outer"];
export const LOWER = ["bottom"];
const CLOTHING = [...UPPER, ...LOWER, "full"];

export let taxonomy, known, catalogues;

export async function loadVocabulary() {
  const answer = await ask(QUERY);
  ({ taxonomy, catalogues } = answer);
  known = { ...answer.coverage, commonest: answer.whatToWear[0]?.style.key ?? "clothing" };
}

const cities = new Map();

/** A country's cities are fetched when they are first needed, and the controls are then drawn again. */
export function citiesIn(country) {
  if (country && !cities.has(country)) {
    cities.set(country, []);
    ask(`{ coverage(among: {country: ${JSON.stringify(country)}}) { cities(first: 300) { name } } }`).then(
      ({ coverage }) => cities.set(country, coverage.cities) && dispatchEvent(new Event("statechange")),
      () => cities.delete(country), // The panels show the error.
    );
  }
  return country ? cities.get(country) : known.cities;
}

const named = (list, name) => list.find((entry) => entry.name === name);

export const spoken = (name) => name.replaceAll("_", " ");

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const categoryNamed = (name) => named(taxonomy.categories, name);

/** How a category or a group reads. */
export const kindName = (name) =>
  (categoryNamed(name) ?? named(taxonomy.groupLabels, name))?.phrase ?? (name === "upper" ? "top or layer" : name);

export const categoryOf = (key) => key.split("|")[0];

export function attributesOf(key) {
  const [, ...pairs] = key.split("|");
  return Object.fromEntries(pairs.map((pair) => pair.split("=")).filter(([dimension]) => dimension));
}

/** The words that an estimated style's key ends with. */
export const phraseOf = (key) => key.split("|=")[1];

export const groupOf = (key) => categoryNamed(categoryOf(key))?.group;

export const dimensionNamed = (name) => named(taxonomy.dimensions, name);

export const valueName = (dimension, value) => named(dimensionNamed(dimension)?.values ?? [], value)?.phrase ?? value;

export const countryName = (code) => (/^[A-Z]{2}$/.test(code) ? REGIONS.of(code) : code);

/** The categories that some categories, groups or `clothing` stand for. */
export function members(...kinds) {
  const wanted = kinds.includes("clothing") ? [...kinds, ...CLOTHING] : kinds;
  return taxonomy.categories.filter(({ name, group }) => wanted.includes(name) || wanted.includes(group));
}

/** The dimensions that any of those has. */
export const dimensionsOn = (...kinds) =>
  taxonomy.dimensions.filter(({ categories }) => members(...kinds).some(({ name }) => categories.includes(name)));

export function fullName(key) {
  const [category, attributes] = [categoryOf(key), attributesOf(key)];
  const phrases = taxonomy.dimensions.flatMap(({ name, values }) =>
    values.filter((value) => attributes[name] === value.name).map((value) => value.phrase),
  );
  return [...phrases, phraseOf(key) ?? kindName(category)].join(" ");
}

/** As it reads within a sentence: "a dress", "an orange hat", "jeans", "swimwear". */
export function withArticle(key) {
  const name = fullName(key);
  if (/([^s]s|wear|clothing)$/.test(name)) return name;
  return `${/^(?!one|uni)[aeiou]/i.test(name) ? "an" : "a"} ${name}`;
}

/** As the API's `shortName`: a style with over three attributes goes by its colour and pattern alone. */
export const styleName = (key) =>
  fullName(Object.keys(attributesOf(key)).length > 3 ? key.replace(/\|(?!color=|pattern=(?!solid)|=)[^|]*/g, "") : key);

/** A style's colour and category alone. */
export const briefName = (key) => styleName(key.replace(/\|(?!color=)[^|]*/g, ""));

/** A slice in a few words: "wedding, women, Tokyo". */
export function sliceName({ occasion, gender, ageGroup, country, city, season, since, until, stated, ...typed }) {
  const words = [
    occasion && spoken(occasion),
    { female: "women", male: "men" }[gender],
    ageGroup,
    city,
    country && countryName(country),
    typed.cities,
    typed.countries,
    season,
    since && `from ${since}`,
    until && `until ${until}`,
    typed.hashtag?.replace(/#?([^\s,#]+)/g, "#$1"),
    typed.column && `${spoken(typed.column)} ${typed.values || "known"}`,
    stated && "guessed occasions left out",
  ];
  return words.filter(Boolean).join(", ") || "everyone";
}
