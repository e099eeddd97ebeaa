// The server's pictures: loading one, marking garments in it, and showing it enlarged.

import { fetchPicture, loadImage } from "../api/server.js";
import { action, awaiting, html, retry, show, svg } from "../dom.js";
import { save } from "../downloads.js";

// A look's card is this wide for its height, as in pictures.css.
const CARD_SHAPE = 0.68;
// A close-up's boxes fill this share of the card, unless that takes more zoom than a picture has detail for.
const [FILLED, MOST_ZOOM] = [0.85, 2.2];

/** `draw` takes the loaded `img`. A picture that fails says so, and can be tried again. */
export function picture(address, alt, draw = (image) => image) {
  const place = html("div", { class: "picture" });
  const failed = (error) =>
    html("div", { class: "failed" }, html("p", { role: "alert" }, `No picture. ${error.message}`), retry(load));
  function load() {
    return show(place, awaiting(loadImage(html("img", { alt }), address).then(draw, failed), ""));
  }
  return load();
}

/** The attributes of a `rect` for a box that is given in fractions of a picture. */
export const rectangle = ([left, top, right, bottom], width, height) => ({
  x: left * width,
  y: top * height,
  width: (right - left) * width,
  height: (bottom - top) * height,
  rx: height / 80,
});

/** A drawing over an image, in the image's own pixels. */
export const overlay = ({ naturalWidth, naturalHeight }, draw) =>
  svg("svg", { class: "overlay", viewBox: `0 0 ${naturalWidth} ${naturalHeight}` }, draw(naturalWidth, naturalHeight));

export const marked = (image, boxes) => [
  image,
  overlay(image, (...size) => boxes.map((box) => svg("rect", { class: "mark", ...rectangle(box, ...size) }))),
];

/** The marked picture, moved and magnified so that its boxes are in the middle of a card and nearly fill it. */
export function closeUp(image, boxes) {
  if (!boxes.length) return image;
  // The picture's width and height, in fractions of the card's.
  const shape = image.naturalWidth / image.naturalHeight / CARD_SHAPE;
  const sides = [Math.min(shape, 1), Math.min(1 / shape, 1)];
  const edges = (axis) => boxes.flatMap((box) => [box[axis], box[axis + 2]]);
  const spans = sides.map((side, axis) => d3.extent(edges(axis), (edge) => side * (edge - 0.5)));
  const zoom = Math.max(1, Math.min(MOST_ZOOM, ...spans.map(([from, to]) => FILLED / (to - from))));
  const shifts = spans.map((span, axis) => {
    const room = Math.max(0, (zoom * sides[axis] - 1) / 2);
    return `${-100 * Math.max(-room, Math.min(room, zoom * d3.mean(span)))}%`;
  });
  const style = { "--zoom": zoom, translate: shifts.join(" ") };
  return html("span", { class: "close-up", style }, marked(image, boxes));
}

/** `file` gives the picture's blob, or fails. */
export function downloadButton(text, title, extension, file) {
  const status = html("span");
  const download = () => file().then((blob) => save(blob, title, extension));
  return [action(text, () => show(status, awaiting(download(), ""))), status];
}

export const downloadPicture = (address, title) =>
  downloadButton("Download this picture", title, "jpg", () => fetchPicture(address));

/** Shows something over the page, and over another dialog too. It is no part of the URL. */
export function enlarge(title, ...content) {
  const close = () => dialog.close();
  const dialog = html(
    "dialog",
    { class: "enlarged", "aria-label": title, onclick: ({ target }) => target === dialog && close() },
    html(
      "section",
      { class: "panel" },
      action("Close", close, { class: "action close" }),
      html("h2", {}, title),
      content,
    ),
  );
  dialog.addEventListener("close", () => dialog.remove());
  addEventListener("popstate", close, { once: true });
  document.body.append(dialog);
  dialog.showModal();
}
