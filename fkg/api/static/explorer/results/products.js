// A catalogue's products as cards.

import { field, query } from "../api/graphql.js";
import { onlyIf, select } from "../controls/controls.js";
import { html, note } from "../dom.js";
import { counted } from "../numbers.js";
import { pagedCards } from "../paging.js";
import { panel } from "../panel.js";
import { picture } from "../photos/pictures.js";
import { swatch } from "../sketches/swatches.js";
import { catalogues } from "../vocabulary.js";

export const PRODUCT = "id title price currency link imageUrl style { key }";
const PAGE = 12;
// The page loads nothing from other hosts, so a product whose photo is on the web is sketched.
const STORED_PICTURE = /\/pictures\/catalogues\//;

export const catalogueOf = (state) => state.catalogue ?? catalogues[0].name;

export const catalogue = () =>
  onlyIf(
    () => catalogues.length > 1,
    select(
      "catalogue",
      "Catalogue",
      catalogues.map(({ name }) => [name, name]),
    ),
  );

export const priced = (price, currency) =>
  price === null
    ? ""
    : `${price.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 })} ${currency ?? ""}`;

export const productRow = ({ id, title, price, currency, link }) => ({ id, title, price, currency, link });

/** `extras` come below the price. */
export const productCard = ({ title, price, currency, link, imageUrl, style }, ...extras) =>
  html(
    "li",
    { class: "product", tabindex: -1 },
    STORED_PICTURE.test(imageUrl)
      ? picture(imageUrl, "")
      : html("span", { class: "sketch" }, style && swatch(style.key)),
    html(
      "span",
      { class: "name" },
      link ? html("a", { href: link, rel: "noreferrer", target: "_blank" }, title) : title,
    ),
    html("small", {}, priced(price, currency)),
    extras,
  );

/** A panel for the `products` query with these `values`. `extras` gives what to add to a product's card. */
export function productsPanel({ values, extras = () => null, ...words }) {
  const graphql = (offset) =>
    query(field("products", { ...values, first: PAGE, offset }, "totalCount", `nodes { ${PRODUCT} }`));
  const cardOf = (product) => productCard(product, extras(product));
  const nextQuery = ({ totalCount }, shown) => shown < totalCount && graphql(shown);
  return panel({
    graphql: graphql(),
    draw: (page) =>
      page.totalCount
        ? [html("p", { class: "size" }, `${counted(page.totalCount, "product")}.`), pagedCards(page, cardOf, nextQuery)]
        : note("No product in stock fits this."),
    rows: ({ nodes }) => nodes.map(productRow),
    ...words,
  });
}
