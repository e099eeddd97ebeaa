import { cypherFor } from "../api/cypher.js";
import { field, query, STYLE } from "../api/graphql.js";
import { gender, row } from "../controls/controls.js";
import { isBare } from "../controls/garments.js";
import { html, note, show, svg } from "../dom.js";
import { counted, DISTINCTIVE } from "../numbers.js";
import { panel, sliceSize } from "../panel.js";
import { styleChip } from "../results/ranking.js";
import { swatch } from "../sketches/swatches.js";
import { openLooks } from "../state.js";
import { attributesOf, capital, categoryOf, sliceName } from "../vocabulary.js";

// Of a community's picture, which fits a phone at full size, and of a style in it.
const [WIDTH, HEIGHT, RADIUS] = [330, 350, 22];
const COLORS = ["var(--accent)", "var(--second)", "#b9831f", "#7473c4", "#5d8043", "#c4633a"];
const [ASKED_EACH, DRAWN_EACH, ALL] = [60, 7, 10000];

/** Of the most central styles, one of each category, and only what a drawing can show: its shape and colour. */
function varied(styles) {
  const drawable = styles.filter(({ key }) => isBare(key) || attributesOf(key).color);
  const byCategory = d3.groups(drawable.length > 1 ? drawable : styles, ({ key }) => categoryOf(key));
  return byCategory.map(([, [first]]) => first).slice(0, DRAWN_EACH);
}

/** The styles stand in a ring, so that no name can cover another. */
function picture(styles) {
  const nodes = styles.map((style, at) => {
    const [x, y] = d3.pointRadial((2 * Math.PI * at) / styles.length, 1);
    return { ...style, x: 118 * x, y: 128 * y };
  });
  const links = nodes.flatMap((source) =>
    source.matches
      .map(({ style, support }) => ({ source, target: nodes.find(({ key }) => key === style.key), ...support }))
      .filter(({ target, distinctiveness }) => target && distinctiveness >= DISTINCTIVE),
  );
  const line = ({ source, target, distinctiveness }) =>
    svg("path", {
      d: `M${source.x} ${source.y}L${target.x} ${target.y}`,
      "stroke-width": 0.5 + 3.5 * Math.log(distinctiveness),
    });
  const dot = ({ key, name, x, y }) =>
    svg(
      "g",
      { transform: `translate(${x} ${y})`, onclick: () => openLooks([key]) },
      svg("circle", { r: RADIUS }),
      swatch(key, { x: -16, y: -16, width: 32, height: 32 }),
      name.match(/\S.{0,12}(?=[\s-]|$)-?|\S+/g).map((text, at) => svg("text", { y: RADIUS + 14 + 13 * at }, text)),
    );
  const viewBox = [-WIDTH / 2, -155, WIDTH, HEIGHT].join(" ");
  const label = "The community’s most central styles, and how they attract each other";
  return svg("svg", { class: "network", viewBox, role: "img", "aria-label": label }, links.map(line), nodes.map(dot));
}

function memberList(members) {
  const chip = ({ style, support }) =>
    styleChip({ ...style, name: [style.name, html("small", {}, ` ${counted(support.count, "look")}`)] });
  const list = html("p");
  // There can be hundreds, so they are drawn when they are first shown.
  const onclick = () => list.hasChildNodes() || show(list, members.map(chip));
  return html("details", {}, html("summary", { onclick }, `All ${members.length} styles, the most central first`), list);
}

const community = ({ name, styles, members }, index) =>
  html(
    "li",
    { style: { "--color": COLORS[index % COLORS.length] } },
    html("h3", {}, capital(name)),
    picture(varied(styles)),
    memberList(members),
  );

function communities({ gender }) {
  const matches = field("matches", { gender, first: 60 }, "style { key }", "support { distinctiveness }");
  const styles = field("styles", { first: ASKED_EACH }, "key name", matches);
  const members = field("members", { first: ALL }, STYLE, "support { count total share }");
  return panel({
    title: "Communities",
    lede: `Styles that are worn together more often than chance would have it, at all occasions and places.
      A thicker line is a stronger pull.`,
    graphql: query(field("communities", { gender, first: ALL }, "name", styles, members)),
    cypher: cypherFor("members", { gender }),
    rows: (found) => found.flatMap(({ name, members }) => members.map((one) => ({ community: name, ...one }))),
    draw: (found) =>
      found.length
        ? html("ol", { class: "communities" }, found.map(community))
        : note("No two styles attract each other yet. That takes more posts."),
  });
}

export default {
  name: "Network",
  controls: () => [row(gender())],
  heading: ({ gender }) => `The style network: ${sliceName({ gender })}`,
  results: ({ gender }) => [sliceSize({ gender }), communities({ gender })],
};
