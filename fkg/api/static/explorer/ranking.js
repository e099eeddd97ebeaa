// Counted styles and outfits, each a button to the looks behind its number.

import { palette } from "./colors.js";
import { html } from "./dom.js";
import { counted, FEW_POSTS, inFull, interval, isSwayed, outOf, percent, range } from "./numbers.js";
import { openLooks, openOutfit } from "./state.js";
import { swatch } from "./swatches.js";
import { capital } from "./vocabulary.js";

function badges(support) {
  const { posts, authors, lift, distinctiveness, discountedShare } = support;
  const doubt = (text) => html("span", { class: "badge doubt" }, text);
  return [
    distinctiveness >= 1.25 && html("span", { class: "badge" }, `${lift.toFixed(1)}× usual`),
    posts < FEW_POSTS ? doubt(`${posts} posts`) : authors < FEW_POSTS && doubt(counted(authors, "author")),
    isSwayed(support) && doubt(`${percent(discountedShare)} by author`),
  ];
}

function bar(support, longest) {
  const [share, low, high] = [support.discountedShare, ...interval(support)].map(
    (one) => `${(100 * one) / longest}%`,
  );
  return html("span", { class: "bar", style: { "--share": share, "--low": low, "--high": high } });
}

/** `colored` gives the coloured keys of a bare style. */
export function rankedStyles(worn, colored) {
  const longest = Math.max(...worn.map(({ support }) => interval(support)[1]));
  const entry = ({ style, support }) =>
    html(
      "button",
      { type: "button", title: inFull(support), onclick: () => openLooks([style.key]) },
      swatch(colored(style.key)[0] ?? style.key),
      html("span", {}, html("span", { class: "name" }, capital(style.name)), badges(support)),
      html("span", {}, palette(colored(style.key))),
      html("strong", {}, percent(support.share)),
      bar(support, longest),
      html("small", {}, range(support)),
    );
  return html(
    "ol",
    { class: "ranking" },
    worn.map((one) => html("li", {}, entry(one))),
  );
}

/** `picture` takes the style keys that an outfit is drawn by, and its place in the list. */
export function outfitCards(outfits, picture) {
  const card = ({ key, name, support, drawn }, index) =>
    html(
      "button",
      { type: "button", title: inFull(support), onclick: () => openOutfit(key) },
      picture(drawn.split("+"), index),
      html("span", { class: "name" }, capital(name)),
      html("small", {}, html("strong", {}, percent(support.share)), ` · ${outOf(support)}`),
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
