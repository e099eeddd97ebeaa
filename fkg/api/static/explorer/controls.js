// The filters. Each is a function of the state that gives an input named after its entry in the URL.

import { html } from "./dom.js";
import { capital, countryName, known, members, NEEDS, spoken, taxonomy } from "./vocabulary.js";

export const FILTERS = [
  "occasion",
  "gender",
  "ageGroup",
  "country",
  "city",
  "season",
  "since",
  "until",
  "hashtag",
  "countries",
  "cities",
  "column",
  "values",
  "stated",
];

const plain = (...names) => names.map((name) => [name, capital(spoken(name))]);

const phrased = (labels, prefix = "") => labels.map(({ name, phrase }) => [prefix + name, capital(phrase)]);

const labelled = (label, input) => html("label", { class: "control" }, html("span", {}, label), input);

/** An option is [value, text], or [heading, options]. A value from the URL that none has is offered as it is. */
export const select = (name, label, options) => (state) => {
  const chosen = state[name] ?? "";
  const option = ([value, text]) =>
    Array.isArray(text)
      ? html("optgroup", { label: value }, text.map(option))
      : html("option", { value, selected: value === chosen }, text);
  const input = html("select", { name }, options.map(option));
  if (input.value !== chosen) input.append(option([chosen, chosen]));
  return labelled(label, input);
};

const entry = (name, label, attributes) => (state) =>
  labelled(label, html("input", { name, value: state[name], ...attributes }));

const pills = (name, label, options) => (state) =>
  html(
    "div",
    { class: `pills ${name}`, role: "radiogroup", "aria-label": label },
    options.map(([value, text, unseen]) =>
      html(
        "label",
        unseen ? { class: "unseen", title: "No looks yet" } : {},
        html("input", { type: "radio", name, value, checked: value === (state[name] ?? "") }),
        text,
      ),
    ),
  );

export const row =
  (...controls) =>
  (state) =>
    html(
      "div",
      { class: "row" },
      controls.map((control) => control(state)),
    );

/** The occasions with the most looks first. */
export const commonOccasions = () => [...new Set([...known.occasions, ...taxonomy.occasions].map(({ name }) => name))];

function occasionOptions() {
  const phrases = new Map(phrased(taxonomy.occasions));
  return commonOccasions().map((name, at) => [name, phrases.get(name), at >= known.occasions.length]);
}

export const occasionPills = (...first) => pills("occasion", "Occasion", [...first, ...occasionOptions()]);

export const occasion = (prefix = "") => select(`${prefix}occasion`, "Occasion", [["", "Any"], ...occasionOptions()]);

export const gender = (prefix = "") =>
  select(`${prefix}gender`, "Who", [
    ["", "Everyone"],
    ["female", "Women"],
    ["male", "Men"],
  ]);

export const rank = () => pills("rank", "Order", plain("popular", "distinctive"));

export const category = (nothing = [["", "Everything"]]) =>
  select("category", "Garment", [
    ...nothing,
    ["clothing", "Any clothing"],
    ...taxonomy.groups.map((group) => [capital(group), [[group, `Any ${group}`], ...phrased(members(group))]]),
  ]);

export const dimension = (name, label, dimensions) => select(name, label, plain(...dimensions.map((one) => one.name)));

export const detail = (label = "Split by") =>
  select("by", label, [
    ["category", "Nothing"],
    ...plain(...taxonomy.dimensions.map(({ name }) => name)),
    ["color,pattern", "Color and pattern"],
  ]);

export const pooling = () =>
  select("pooled", "Categories", [
    ["", "Each apart"],
    ["yes", "All together"],
  ]);

export const attribute = () =>
  select("attribute", "With", [
    ["", "Anything"],
    ...taxonomy.dimensions.map(({ name, values }) => [capital(spoken(name)), phrased(values, `${name}=`)]),
  ]);

/** Who, where and when, after the controls that a view puts first. */
export function filters(first = [], prefix = "") {
  const rareNames = ["since", "until", "hashtag", "stated", "countries", "cities", "column", "values"];
  const [since, until, hashtag, stated, ...others] = rareNames.map((name) => prefix + name);
  const canPass = (name) => (name in NEEDS ? known[NEEDS[name]] : known.columns.length > 0);
  // A filter that no look could pass is offered only to undo it.
  const ifKnown = (name, control) => (state) => (canPass(name) || state[prefix + name]) && control(state);
  const any = (name, label, options) => ifKnown(name, select(prefix + name, label, [["", "Any"], ...options]));
  const countries = known.countries.map(({ name }) => [name, countryName(name)]);
  const cities = known.cities.map(({ name }) => [name, name]);
  const rare = row(
    ifKnown("since", entry(since, "From", { type: "date" })),
    ifKnown("until", entry(until, "Until", { type: "date" })),
    entry(hashtag, "Hashtags", { placeholder: "#ootd #style", autocomplete: "off" }),
    ifKnown("countries", entry(`${prefix}countries`, "Several countries", { placeholder: "Japan, Korea" })),
    ifKnown("cities", entry(`${prefix}cities`, "Several cities", { placeholder: "Tokyo, Osaka" })),
    any("column", "Own column", plain(...known.columns.map(({ name }) => name))),
    ifKnown("values", entry(`${prefix}values`, "Its values or range", { placeholder: "a, b or 100..500" })),
    select(stated, "Guessed occasions", [
      ["", "Count them"],
      ["only", "Leave them out"],
    ]),
  );
  const more = (state) =>
    html(
      "details",
      { class: "more", open: [since, until, hashtag, stated, ...others].some((name) => state[name]) },
      html("summary", {}, "More filters"),
      rare(state),
    );
  return row(
    ...first,
    gender(prefix),
    any("ageGroup", "Age", plain("child", "young", "adult", "senior")),
    any("country", "Country", countries),
    any("city", "City", cities),
    any("season", "Season", plain("spring", "summer", "autumn", "winter")),
    more,
  );
}

/** The filters whose names have a prefix, without it. */
export const unprefixed = (state, prefix) =>
  Object.fromEntries(
    Object.entries(state).flatMap(([name, value]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), value]] : [],
    ),
  );
