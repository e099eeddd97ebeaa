// Looks as cards, and the dialog with the looks behind a number.

import { dimensionsOf, field, query, sliceOf, styleInput } from "../api/graphql.js";
import { ask } from "../api/server.js";
import { action, awaiting, failure, html, note, retry, show, warning } from "../dom.js";
import { downloads } from "../downloads.js";
import { counted } from "../numbers.js";
import { pagedCards } from "../paging.js";
import { estimateWarning, queryButton } from "../panel.js";
import { sketch } from "../sketches/swatches.js";
import { closeDialog, readState } from "../state.js";
import { briefName, capital, categoryOf, phraseOf, sliceName, spoken, styleName } from "../vocabulary.js";
import { closeUp, downloadPicture, enlarge, marked, picture } from "./pictures.js";

export const LOOK = "id occasion styles { key name } imageUrl postUrl marks { category box }";
export const ABOUT_PICTURES = `Click a picture to enlarge it. All but the clothes is blurred, and a look is sketched if it
  has no picture or may be a child’s.`;
const PAGE = 18;
const ALT = "A look, with all but the clothes blurred";
const ALWAYS_BLURRED = {
  hat: "Hats are blurred away with the face, so no picture shows one.",
  glasses: "Glasses are blurred away with the face, so no picture shows them.",
  hijab: "A hijab is blurred away with the face, so no picture shows one.",
  tights: "Tights are blurred away with the skin, so no picture shows them.",
};

const dialog = document.getElementById("looks");

dialog.addEventListener("close", () => readState().looks && closeDialog("looks", "side", "whole"));
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

export const blurWarnings = (keys) =>
  Object.entries(ALWAYS_BLURRED).map(([name, why]) => keys.map(categoryOf).includes(name) && warning(why));

/** `extras` come below the look's name. */
export function lookCard({ styles, occasion, imageUrl, postUrl, marks }, ...extras) {
  const keys = styles.map(({ key }) => key);
  const [name, boxes] = [capital(keys.map(briefName).join(", ")), marks.map(({ box }) => box)];
  const isMarked = (key) => marks.some(({ category }) => category === categoryOf(key));
  const named = (key, text) => (isMarked(key) ? html("mark", {}, text) : text);
  const post = () => postUrl && html("a", { href: postUrl, rel: "noreferrer", target: "_blank" }, "the post");
  const source = () => html("small", {}, occasion && spoken(occasion), occasion && postUrl && " · ", post());
  const garments = () => keys.map((key) => html("li", {}, named(key, capital(styleName(key)))));
  const showLarge = () =>
    enlarge(
      name,
      picture(imageUrl, ALT, (image) => marked(image, boxes)),
      html("div", {}, html("ol", {}, garments()), html("p", {}, source()), downloadPicture(imageUrl, name)),
    );
  const button = (image) =>
    html("button", { type: "button", "aria-label": `Enlarge: ${name}`, onclick: showLarge }, closeUp(image, boxes));
  return html(
    "li",
    { tabindex: -1 },
    imageUrl ? picture(imageUrl, ALT, button) : sketch(keys),
    html(
      "span",
      { class: "name" },
      keys.map((key, at) => [at > 0 && ", ", named(key, at ? briefName(key) : capital(briefName(key)))]),
    ),
    source(),
    extras,
  );
}

export const lookRow = ({ id, occasion, styles, postUrl }) => ({
  id,
  occasion,
  garments: styles.map(({ name }) => name).join(", "),
  postUrl,
});

/** The query for a page of a field that gives looks, as a function of the cursor. */
export const looksQuery = (name, values) => (after) =>
  query(field(name, { ...values, first: PAGE, after }, "totalCount endCursor", `nodes { ${LOOK} }`));

/** Draws the first page of a `looksQuery`, and the others on demand. */
export const pagedLooks = (first, graphql) =>
  pagedCards(first, lookCard, ({ endCursor }) => endCursor && graphql(endCursor));

/** `whole` asks for the looks whose whole outfit this is, as it was counted by the dimensions of the slice's `by`. */
export function showLooks(wearing, slice, whole) {
  if (!wearing) return dialog.close();
  const keys = wearing.split("+");
  const outfit = {
    outfit: wearing,
    by: dimensionsOf(slice.by),
    wearing: slice.category && [styleInput(slice.category)],
  };
  const worn = whole ? outfit : { wearing: keys.map(styleInput) };
  const graphql = looksQuery("looks", { ...worn, ...sliceOf(slice) });
  const title = capital(keys.map(styleName).join(" + "));

  function draw({ looks }) {
    const what = whole ? "just this clothing" : keys.length > 1 ? "at least these garments" : "it";
    const order = keys.some(phraseOf) ? "The surest come first" : "The clearest pictures come first";
    const lede = `${capital(sliceName(slice))}: ${counted(looks.totalCount, "look")} with ${what}. ${order}.
      ${ABOUT_PICTURES}`;
    if (!looks.totalCount) return note("No look here wears this.");
    return [
      html("p", { class: "lede" }, lede),
      keys.some(phraseOf) && estimateWarning(),
      blurWarnings(keys),
      pagedLooks(looks, graphql),
      downloads(`looks ${title}`, () => looks.nodes.map(lookRow)),
    ];
  }

  const failed = (error) => [failure(error), retry(() => showLooks(wearing, slice, whole))];
  const close = action("Close", () => dialog.close(), { class: "action close" });
  const body = awaiting(ask(graphql()).then(draw, failed));
  show(dialog, html("section", { class: "panel" }, close, html("h2", {}, title), queryButton(graphql()), body));
  if (!dialog.open) dialog.showModal();
}
