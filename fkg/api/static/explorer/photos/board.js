// One outfit's board: its clothes as one picture, with shoes and a bag beside them. What has no cut-out is sketched.

import { action, html, show } from "../dom.js";
import { sketch, swatch } from "../sketches/swatches.js";
import { capital } from "../vocabulary.js";
import { downloadButton, enlarge, picture } from "./pictures.js";

export const BOARD = "garments { style { key name } isClothing cutouts { id inSlice } }";
const FILE_WIDTH = 1200;

/** `turns` counts how often another cut-out of the garment was asked for. */
const cutoutOf = ({ cutouts, turns = 0 }) => cutouts[turns % cutouts.length];

const pictureOf = (garments) =>
  picture(
    `boards/${garments.map((garment) => cutoutOf(garment).id).join("-")}.png`,
    garments.map(({ style }) => style.name).join(", "),
  );

const listed = (garments) => new Intl.ListFormat("en").format(garments.map(({ style }) => style.name));

/** The garments that are shown as cut-outs. The clothes are joined, so it is all of them or none. */
function photographed(garments) {
  const isWhole = garments.every(({ isClothing, cutouts }) => !isClothing || cutouts.length);
  return garments.filter(({ isClothing, cutouts }) => (isClothing ? isWhole : cutouts.length));
}

function drawing(garments, sketched) {
  const cut = photographed(garments);
  const clothes = cut.filter(({ isClothing }) => isClothing);
  const accessories = garments.filter(({ isClothing }) => !isClothing);
  const outside = cut.filter((garment) => !cutoutOf(garment).inSlice);
  return html(
    "div",
    { class: "board" },
    clothes.length ? pictureOf(clothes) : sketch(sketched),
    accessories.length &&
      html(
        "div",
        { class: "accessories" },
        accessories.map((one) => (cut.includes(one) ? pictureOf([one]) : swatch(one.style.key))),
      ),
    outside.length && html("small", { class: "outside" }, `From outside these filters: ${listed(outside)}`),
  );
}

async function fileOf(place) {
  if (place.querySelector(".failed, [aria-busy]")) throw new Error("A picture of this board has not loaded.");
  const shown = place.firstChild;
  // The file's size is rounded down.
  const scale = (FILE_WIDTH + 0.5) / shown.getBoundingClientRect().width;
  const { backgroundColor } = getComputedStyle(shown);
  return modernScreenshot.domToBlob(shown, { scale, backgroundColor, font: false });
}

/** `sketched` has the keys that the clothes are sketched by, if they must be. */
export function board(garments, name, sketched) {
  const [small, large] = [html("div"), html("div")];
  const redraw = () => [small, large].forEach((place) => place.isConnected && show(place, drawing(garments, sketched)));
  const another = (changed) => () => {
    changed.forEach((garment) => (garment.turns = (garment.turns ?? 0) + 1));
    redraw();
  };
  const changeable = photographed(garments).filter(({ cutouts }) => cutouts.length > 1);
  const download = (place) => downloadButton("Download", name, "png", () => fileOf(place));
  const line = (garment) =>
    html(
      "li",
      {},
      capital(garment.style.name),
      changeable.includes(garment) &&
        action("Another", another([garment]), { "aria-label": `Another ${garment.style.name}` }),
    );
  const showLarge = () =>
    enlarge(
      capital(name),
      show(large, drawing(garments, sketched)),
      html("div", {}, html("ol", {}, garments.map(line)), download(large)),
    );
  return [
    show(small, drawing(garments, sketched)),
    html(
      "p",
      { class: "actions" },
      action("Enlarge", showLarge),
      changeable.length && action("Another", another(changeable), { "aria-label": "Another picture" }),
      download(small),
    ),
  ];
}
