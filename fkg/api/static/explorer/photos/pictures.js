// The server's pictures: loading one, marking garments in it, and showing it enlarged.

import { fetchPicture, loadImage } from "../api/server.js";
import { awaiting, html, retry, show, svg } from "../dom.js";
import { save } from "../downloads.js";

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

export const action = (text, onclick, attributes) =>
  html("button", { type: "button", class: "action", onclick, ...attributes }, text);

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
