import { field, query, sliceOf } from "../api/graphql.js";
import { entry, gender, occasionPills, row } from "../controls/controls.js";
import { action, html, note, warning } from "../dom.js";
import { panel } from "../panel.js";
import { because, CLEAR } from "../results/advice.js";
import { catalogue, catalogueOf, priced, PRODUCT, productCard, productRow, productsPanel } from "../results/products.js";
import { changeControls } from "../state.js";
import { catalogues, sliceName } from "../vocabulary.js";

const OUTFITS = 4;

const budgetOf = ({ budget }) => budget && Number(budget);

function outfit({ products, price, fit }, index) {
  const total = priced(price, products[0].currency);
  return html(
    "li",
    {},
    html("h3", {}, `Outfit ${index + 1}`, total && ` · ${total}`),
    html(
      "ol",
      { class: "cards tall" },
      products.map((product) => productCard(product)),
    ),
    because(fit.reasons.filter(({ text }) => text !== fit.abstention).slice(0, 2)),
  );
}

/** The API gives the best that it can, also from few posts or from the wrong stock. */
const caveats = (found) => [
  found[0].fit.abstention && warning(found[0].fit.abstention),
  found.every(({ fit }) => fit.score < -CLEAR) && warning("Nothing in stock suits this well. These come nearest."),
];

function outfits(state) {
  const values = { catalogue: catalogueOf(state), ...sliceOf(state), maxPrice: budgetOf(state), first: OUTFITS };
  const selection = [`products { ${PRODUCT} }`, "price", "fit { score abstention reasons { text effect } }"];
  const release = state.around && action("Without the chosen product", () => changeControls({ around: "" }));
  return panel({
    title: "Outfits",
    lede: ["Whole outfits from what is in stock, judged by what people wear. ", release],
    graphql: query(
      field("recommendOutfits", { ...values, withProducts: state.around && [state.around] }, ...selection),
    ),
    draw: (found) =>
      found.length
        ? [caveats(found), html("ol", { class: "shop-outfits" }, found.map(outfit))]
        : note("The stock cannot make a whole outfit for this wearer and budget."),
    rows: (found) =>
      found.flatMap(({ products }, at) => products.map((one) => ({ outfit: at + 1, ...productRow(one) }))),
  });
}

function products(state) {
  const like = state.search ? undefined : state.like;
  const change = (changes) => () => {
    changeControls({ search: "", ...changes });
    scrollTo(0, 0);
  };
  const extras = ({ id, style }) =>
    style &&
    html(
      "p",
      { class: "actions" },
      action("Similar", change({ like: id })),
      action("Make outfits", change({ around: id, like: "" })),
    );
  const where = { gender: state.gender, maxPrice: budgetOf(state) };
  const order = like || state.search ? ", the best match first" : "";
  return productsPanel({
    title: like ? "Similar products" : "Products",
    lede: [`What is in stock${order}. `, like && action("Show all", change({ like: "" }))],
    values: { catalogue: catalogueOf(state), text: state.search, like, where },
    extras,
  });
}

export default {
  name: "Catalogue",
  lacking: () =>
    !catalogues.length && "There is no catalogue. To store one, run “fkg catalogue add shop products.csv”.",
  controls: () => [
    occasionPills(["", "Any"]),
    row(
      catalogue(),
      gender(),
      entry("budget", "Budget", { type: "number", min: 0, step: "any" }),
      entry("search", "Search products", { type: "search", placeholder: "navy blazer" }),
    ),
  ],
  heading: (state) => `Catalogue: ${sliceName(state)}`,
  results: (state) =>
    state.search || state.like ? [products(state), outfits(state)] : [outfits(state), products(state)],
};
