import { sliceOf } from "../api/graphql.js";
import { filters, occasion } from "../controls/controls.js";
import { action, html, note } from "../dom.js";
import { panel } from "../panel.js";
import { ABOUT_PICTURES, lookRow, looksQuery, pagedLooks } from "../photos/looks.js";
import { dropZone, photo, shownPhoto } from "../photos/photo.js";
import { catalogue, catalogueOf, productsPanel } from "../results/products.js";
import { swatch } from "../sketches/swatches.js";
import { changeControls } from "../state.js";
import { briefName, catalogues, categoryOf, sliceName } from "../vocabulary.js";

function looks({ key, embedding }, state) {
  const graphql = looksQuery("similarLooks", { category: categoryOf(key), embedding, ...sliceOf(state) });
  return panel({
    title: "Similar looks",
    lede: `The looks with a garment most like the ${briefName(key)}. ${ABOUT_PICTURES}`,
    graphql: graphql(),
    draw: (page) => (page.totalCount ? pagedLooks(page, graphql) : note("No look here has such a garment.")),
    rows: ({ nodes }) => nodes.map(lookRow),
  });
}

const products = ({ key, embedding }, state) =>
  productsPanel({
    title: "Similar products",
    lede: `What is in stock and most like the ${briefName(key)}.`,
    values: { catalogue: catalogueOf(state), garment: { key }, embedding, where: { gender: state.gender } },
  });

const area = ({ box: [left, top, right, bottom] }) => (right - left) * (bottom - top);

function results(state) {
  if (!photo) return html("div", { class: "inviting" }, dropZone());
  const garments = photo.chosen.garments.filter(({ embedding }) => embedding);
  const chosen = garments.find(({ key }) => categoryOf(key) === state.garment) ?? d3.greatest(garments, area);
  const button = (one) =>
    action([swatch(one.key), briefName(one.key)], () => changeControls({ garment: categoryOf(one.key) }), {
      id: `garment-${categoryOf(one.key)}`,
      "aria-pressed": `${one === chosen}`,
    });
  const found = chosen && [catalogues.length && products(chosen, state), looks(chosen, state)];
  return html(
    "div",
    { class: "columns narrow" },
    html("div", {}, shownPhoto(chosen?.box), html("p", { class: "actions" }, garments.map(button)), dropZone()),
    html("div", {}, found ?? note("Nothing that this person wears can be searched for.")),
  );
}

export default {
  name: "Find by photo",
  controls: () => [filters([occasion(), catalogue()])],
  heading: (state) => `Find by photo: ${sliceName(state)}`,
  results,
};
