import { field, query, sliceOf, STYLE, SUPPORT } from "../api/graphql.js";
import { FILTERS, filters, occasion, row, unprefixed } from "../controls/controls.js";
import { detail, garment, garmentSuffix, inWords, listingOf, pooling } from "../controls/garments.js";
import { action, html, note, warning } from "../dom.js";
import { panel, sliceSize } from "../panel.js";
import { gapChart, legend } from "../results/gaps.js";
import { changeControls, openLooks } from "../state.js";
import { capital, citiesIn, known, sliceName } from "../vocabulary.js";

const SIDES = ["this.", "that."];

const sidesOf = (state) => SIDES.map((prefix) => unprefixed(state, prefix));

const areAlike = ([one, other]) => FILTERS.every((name) => one[name] === other[name]);

const side = (prefix, title) => (state) =>
  html("fieldset", {}, html("legend", {}, title), filters([occasion(prefix)], prefix)(state));

/** Where no gap is sure, one warning says so for all the rows. */
const rowsOf = (differences, at, isAnySure) =>
  differences.map(({ style, gap, leastGap, ...supports }) => ({
    style,
    supports: [supports.this, supports.that],
    fairGap: gap,
    caution: isAnySure && leastGap <= 0 && "may be chance",
    onclick: () => openLooks([style.key], SIDES[at]),
  }));

function halves({ moreInThis, moreInThat }, names) {
  const isAnySure = [...moreInThis, ...moreInThat].some(({ leastGap }) => leastGap > 0);
  const both = [moreInThis, moreInThat].map((differences, at) => rowsOf(differences, at, isAnySure));
  const half = (rows, ahead) =>
    html(
      "div",
      {},
      html("h3", {}, `Worn more: ${names[ahead]}`),
      rows.length ? gapChart(rows, "by author", { ahead, others: both.flat() }) : note("Nothing here."),
    );
  return [
    !isAnySure && both.flat().length && warning("Every one of these gaps may be chance."),
    legend(names.map(capital)),
    html("div", { class: "columns" }, both.map(half)),
  ];
}

function differences(state) {
  const [[one, other], names] = [sliceOf, sliceName].map((of) => sidesOf(state).map(of));
  const selection = [STYLE, "gap leastGap", ...["this", "that"].map((name) => SUPPORT.replace("support", name))];
  const values = { this: one, that: other, ...listingOf(state), largestFirst: true, first: 8 };
  const lists = ["moreInThis", "moreInThat"];
  return panel({
    title: "What sets them apart",
    lede: `The largest gaps first. The solid part of a bar is what is sure. Among so many styles, only a wide gap is
      beyond chance.`,
    graphql: query(field("compare", values, ...lists.map((list) => field(list, {}, ...selection)))),
    rows: (found) => lists.flatMap((list, at) => found[list].map((each) => ({ wornMore: names[at], ...each }))),
    draw: (found) => halves(found, names),
  });
}

/** For each filter, its present value or the commonest, against the next. */
function suggestions([slice]) {
  const names = (counts) => counts.map(({ name }) => name);
  const values = {
    occasion: names(known.occasions),
    gender: known.gender ? ["female", "male"] : [],
    country: slice.city ? [] : names(known.countries),
    city: names(citiesIn(slice.country)),
    season: known.season ? ["summer", "winter"] : [],
  };
  function button([filter, all]) {
    const pair = [...new Set([slice[filter] ?? [], all].flat())].slice(0, 2);
    const onclick = () => changeControls(Object.fromEntries(pair.map((value, at) => [SIDES[at] + filter, value])));
    const text = pair.map((value) => sliceName({ [filter]: value })).join(" against ");
    return pair.length > 1 && action(capital(text), onclick);
  }
  return [
    note("The two sides are the same. Change a filter on one of them, or start with:"),
    html("p", { class: "suggestions" }, Object.entries(values).map(button)),
  ];
}

const without = (state, names) => Object.fromEntries(Object.entries(state).filter(([name]) => !names.includes(name)));

/** The filters of the other views are this side's. That side starts the same, and then keeps its own. */
function enter(state) {
  const prefixes = Object.keys(unprefixed(state, SIDES[1])).length ? [SIDES[0]] : SIDES;
  const copies = prefixes.flatMap((prefix) => FILTERS.map((name) => [prefix + name, state[name]]));
  return { ...without(state, FILTERS), ...Object.fromEntries(copies) };
}

function leave(state) {
  // A side that was never made to differ has nothing of its own to keep.
  const prefixes = areAlike(sidesOf(state)) ? SIDES : [SIDES[0]];
  const names = prefixes.flatMap((prefix) => FILTERS.map((name) => prefix + name));
  return { ...without(state, names), ...sidesOf(state)[0] };
}

export default {
  name: "Compare",
  enter,
  leave,
  controls: () => [side(SIDES[0], "This"), side(SIDES[1], "That"), row(garment(), inWords(), detail(), pooling())],
  heading(state) {
    const names = sidesOf(state).map(sliceName);
    const sides = areAlike(sidesOf(state)) ? `Compare: ${names[0]}` : capital(names.join(" against "));
    return sides + garmentSuffix(state);
  },
  results: (state) =>
    areAlike(sidesOf(state))
      ? html("div", {}, suggestions(sidesOf(state)))
      : [sidesOf(state).map((one) => sliceSize({ ...one, category: state.category }, sliceName(one))), differences(state)],
};
