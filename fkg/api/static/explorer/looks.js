// The looks behind a number, in a dialog over the view.

import { awaiting, html, note, show } from "./dom.js";
import { dimensionsOf, field, query, sliceOf, styleInput } from "./graphql.js";
import { counted } from "./numbers.js";
import { queryButton } from "./panel.js";
import { ask, loadImage } from "./server.js";
import { closeDialog, readState } from "./state.js";
import { sketch } from "./swatches.js";
import { briefName, capital, sliceName, spoken, styleName } from "./vocabulary.js";

const PAGE = 18;
const dialog = document.getElementById("looks");

dialog.addEventListener("close", () => readState().looks && closeDialog("looks", "side", "whole"));
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

/** A picture from the API, or a sketch where there is none. */
export function pictureOr(address, keys, alt) {
  if (!address) return sketch(keys);
  const image = loadImage(html("img", { alt }), address).catch(() => sketch(keys));
  return awaiting(image, "");
}

function card({ styles, occasion, imageUrl, postUrl }) {
  const keys = styles.map(({ key }) => key);
  return html(
    "li",
    { title: styles.map(({ name }) => name).join("\n"), tabindex: -1 },
    pictureOr(imageUrl, keys, "A look, with all but the clothes blurred"),
    html("span", { class: "name" }, capital(keys.map(briefName).join(", "))),
    html(
      "small",
      {},
      occasion && spoken(occasion),
      " ",
      postUrl && html("a", { href: postUrl, rel: "noreferrer" }, "post"),
    ),
  );
}

/** `whole` asks for the looks whose whole outfit this is, as it was counted by the dimensions of the slice's `by`. */
export function showLooks(wearing, slice, whole) {
  if (!wearing) return dialog.close();
  const keys = wearing.split("+");
  const outfit = { outfit: wearing, by: dimensionsOf(slice.by), wearing: slice.category && [styleInput(slice.category)] };
  const worn = whole ? outfit : { wearing: keys.map(styleInput) };
  const graphql = (after) =>
    query(
      field(
        "looks",
        { ...worn, ...sliceOf(slice), first: PAGE, after },
        "totalCount endCursor",
        "nodes { occasion styles { key name } imageUrl postUrl }",
      ),
    );
  const [count, cards] = [html("p", { class: "lede" }), html("ol", { class: "cards" })];

  async function page(after) {
    const { totalCount, nodes, endCursor } = (await ask(graphql(after))).looks;
    const what = whole ? "just this clothing" : keys.length > 1 ? "at least these garments" : "it";
    const wearers = `${counted(totalCount, "look")} with ${what}`;
    show(count, `${capital(sliceName(slice))}: ${wearers}. A look is sketched if it has no photo or may be a child’s.`);
    const added = nodes.map(card);
    cards.append(...added);
    if (after) added[0]?.focus(); // The button that had the focus is gone.
    const more = html("button", { type: "button", class: "action" }, "Show more");
    more.addEventListener("click", () => more.replaceWith(awaiting(page(endCursor))));
    return totalCount ? endCursor && more : note("No look here wears this.");
  }

  const close = html("button", { type: "button", class: "action close", onclick: () => dialog.close() }, "Close");
  const title = html("h2", {}, capital(keys.map(styleName).join(" + ")));
  show(
    dialog,
    html("section", { class: "panel" }, close, title, queryButton(graphql()), count, cards, awaiting(page())),
  );
  if (!dialog.open) dialog.showModal();
}
