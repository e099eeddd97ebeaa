// Counted styles and outfits, each a button to the looks behind its number.

import { html } from "../dom.js";
import { againstUsual, counted, FEW_POSTS, inFull, isSwayed, outOf, percent, times } from "../numbers.js";
import { palette } from "../sketches/colors.js";
import { swatch } from "../sketches/swatches.js";
import { openLooks, openOutfit } from "../state.js";
import { capital } from "../vocabulary.js";

export const doubt = (text) => html("span", { class: "badge doubt" }, text);

function badges(support) {
  const { posts, authors, discountedShare } = support;
  return [
    posts < FEW_POSTS ? doubt(counted(posts, "post")) : authors < FEW_POSTS && doubt(counted(authors, "author")),
    isSwayed(support) && doubt(`${percent(discountedShare)} by author`),
  ];
}

/** Solid as far as a number is `sure`, and pale as far as it may be. */
export const bar = ([sure, possible], longest) =>
  html("span", {
    class: "bar",
    style: { "--sure": `${(100 * sure) / longest}%`, "--possible": `${(100 * possible) / longest}%` },
  });

// For each order: the number that a row leads with, the counts behind that, and the two ends of its bar.
const ORDERS = {
  popular: {
    number: ({ share }) => percent(share),
    counts: outOf,
    ends: ({ weight, upperBound }) => [weight, upperBound],
  },
  distinctive: {
    number: ({ lift }) => times(lift),
    counts: (support) => `${outOf(support)}: ${againstUsual(support)}`,
    ends: ({ distinctiveness, lift }) => [Math.log(distinctiveness), Math.log(Math.max(lift, distinctiveness))],
  },
};

export const BARS = "The solid part of a bar is what is sure, and sets the order.";

/** A row has a `name`, its `support`, what to do `onclick`, and perhaps a `picture` and some `colors`. */
export function ranking(rows, rank = "popular") {
  const { number, counts, ends } = ORDERS[rank];
  const longest = d3.max(rows, ({ support }) => ends(support)[1]);
  const entry = ({ name, support, onclick, picture, colors }) =>
    html(
      "button",
      { type: "button", title: inFull(support), onclick },
      picture,
      html(
        "span",
        {},
        html("span", { class: "name" }, capital(name)),
        colors,
        html("small", {}, counts(support), badges(support)),
        bar(ends(support), longest),
      ),
      html("strong", {}, number(support)),
    );
  return html(
    "ol",
    { class: "ranking" },
    rows.map((row) => html("li", {}, entry(row))),
  );
}

/** `colored` gives the coloured keys of a bare style. The looks behind a row also wear the styles in `beside`. */
export const rankedStyles = (worn, rank, { colored = () => [], beside = [] }) =>
  ranking(
    worn.map(({ style: { key, name }, support }) => ({
      name,
      support,
      onclick: () => openLooks([...beside, key]),
      picture: swatch(colored(key)[0] ?? key),
      colors: palette(colored(key)),
    })),
    rank,
  );

/** `picture` takes the style keys that an outfit is drawn by, and its place in the list. */
export function outfitCards(outfits, picture) {
  const card = ({ key, name, support, drawn, rank = "popular" }, index) =>
    html(
      "button",
      { type: "button", title: inFull(support), onclick: () => openOutfit(key) },
      picture(drawn.split("+"), index),
      html("span", { class: "name" }, capital(name)),
      html("small", {}, html("strong", {}, ORDERS[rank].number(support)), ` · ${ORDERS[rank].counts(support)}`),
      html("span", {}, badges(support)),
    );
  return html(
    "ol",
    { class: "cards" },
    outfits.map((one, index) => html("li", {}, card(one, index))),
  );
}

export const styleChip = ({ key, name }) =>
  html("button", { type: "button", class: "chip", onclick: () => openLooks([key]) }, swatch(key), name);
