// The filters. Each is a function of the state that gives an input named after its entry in the URL.

import { html } from "../dom.js";
import { changeControls } from "../state.js";
import { capital, citiesIn, countryName, known, NEEDS, spoken, taxonomy } from "../vocabulary.js";

const RARE = ["since", "until", "hashtag", "stated", "countries", "cities", "column", "values"];
export const FILTERS = ["occasion", "gender", "ageGroup", "country", "city", "season", ...RARE];

export const plain = (...names) => names.map((name) => [name, capital(spoken(name))]);

export const phrased = (labels) => labels.map(({ name, phrase }) => [name, capital(phrase)]);

export const labelled = (label, input) => html("label", { class: "control" }, html("span", {}, label), input);

/** A control that does not apply is hidden, and the view is not given its value. */
export const onlyIf = (applies, control) => (state) => {
  const element = control(state);
  element.hidden = !applies(state);
  element.querySelectorAll("[name]").forEach((input) => (input.disabled = element.hidden));
  return element;
};

/**
 * `options` is a list, or a function of the state that gives one. An option is [value, text], or [heading, options].
 * A value from the URL that none has is offered as it is.
 */
export const select = (name, label, options) => (state) => {
  const chosen = state[name] ?? "";
  const option = ([value, text]) =>
    Array.isArray(text)
      ? html("optgroup", { label: value }, text.map(option))
      : html("option", { value, selected: value === chosen }, text);
  const input = html("select", { name }, (options.call?.(null, state) ?? options).map(option));
  if (input.value !== chosen) input.append(option([chosen, chosen]));
  return labelled(label, input);
};

export const entry = (name, label, attributes) => (state) =>
  labelled(label, html("input", { name, value: state[name], ...attributes }));

/** An option is [value, text, whether no look has it]. A value from the URL that none has is offered as it is. */
const pills = (name, label, options) => (state) => {
  const chosen = state[name] ?? "";
  const unlisted = chosen && !options.some(([value]) => value === chosen) ? [[chosen, chosen]] : [];
  const pill = ([value, text, unseen]) =>
    html(
      "label",
      unseen ? { class: "unseen", title: "No looks yet" } : {},
      html("input", { type: "radio", name, value, checked: value === chosen }),
      text,
    );
  const attributes = { class: `pills ${name}`, role: "radiogroup", "aria-label": label };
  return html("div", attributes, [...options, ...unlisted].map(pill));
};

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

export const gender = (prefix = "", nothing = "Everyone") =>
  select(`${prefix}gender`, "Who", [
    ["", nothing],
    ["female", "Women"],
    ["male", "Men"],
  ]);

export const rank = () => pills("rank", "Order", plain("popular", "distinctive"));

/** What is distinctive of an occasion needs one. */
export const rankAtOccasion = () => onlyIf(({ occasion }) => occasion, rank());

function rareFilters(prefix, ifKnown, any) {
  const typed = (name, label, attributes) => ifKnown(name, entry(prefix + name, label, attributes));
  // A year is not asked about until all of its digits are typed.
  const date = { type: "date", min: "1000-01-01", max: "9999-12-31" };
  const rare = row(
    typed("since", "From", date),
    typed("until", "Until", date),
    entry(`${prefix}hashtag`, "Hashtags", { placeholder: "#ootd #style", autocomplete: "off" }),
    typed("countries", "Several countries", { placeholder: "Japan, Korea" }),
    typed("cities", "Several cities", { placeholder: "Tokyo, Osaka" }),
    any("column", "Own column", plain(...known.columns.map(({ name }) => name))),
    onlyIf(
      (state) => state[`${prefix}column`],
      entry(`${prefix}values`, "Its values or range", { placeholder: "a, b or 100..500" }),
    ),
    select(`${prefix}stated`, "Guessed occasions", [
      ["", "Count them"],
      ["only", "Leave them out"],
    ]),
  );
  return (state) =>
    html(
      "details",
      { class: "more", open: RARE.some((name) => state[prefix + name]) },
      html("summary", {}, "More filters"),
      rare(state),
    );
}

function clearing(prefix) {
  const names = FILTERS.map((name) => prefix + name);
  const onclick = () => changeControls(Object.fromEntries(names.map((name) => [name, ""])));
  return onlyIf(
    (state) => names.some((name) => state[name]),
    () => html("button", { type: "button", class: "clear", onclick }, "Clear filters"),
  );
}

/** Who, where and when, after the controls that a view puts first. */
export function filters(first = [], prefix = "") {
  const canPass = (name) => (name in NEEDS ? known[NEEDS[name]] : known.columns.length > 0);
  // A filter that no look could pass is offered only to undo it.
  const ifKnown = (name, control) => onlyIf((state) => canPass(name) || state[prefix + name], control);
  const any = (name, label, options) => ifKnown(name, select(prefix + name, label, [["", "Any"], ...options]));
  const countries = known.countries.map(({ name }) => [name, countryName(name)]);
  const cities = (state) => citiesIn(state[`${prefix}country`]).map(({ name }) => [name, name]);
  return row(
    ...first,
    gender(prefix),
    any("ageGroup", "Age", plain("child", "young", "adult", "senior")),
    any("country", "Country", countries),
    (state) => any("city", "City", cities(state))(state),
    any("season", "Season", plain("spring", "summer", "autumn", "winter")),
    rareFilters(prefix, ifKnown, any),
    clearing(prefix),
  );
}

/** The filters whose names have a prefix, without it. */
export const unprefixed = (state, prefix) =>
  Object.fromEntries(
    Object.entries(state).flatMap(([name, value]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), value]] : [],
    ),
  );
