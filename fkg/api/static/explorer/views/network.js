import { gender, row } from "../controls.js";
import { cypherFor } from "../cypher.js";
import { html, note, svg } from "../dom.js";
import { field, query } from "../graphql.js";
import { counted } from "../numbers.js";
import { panel, sliceSize } from "../panel.js";
import { styleChip } from "../ranking.js";
import { openLooks } from "../state.js";
import { swatch } from "../swatches.js";
import { capital, sliceName } from "../vocabulary.js";

// The least room for a community, and the radius of a style.
const [WIDTH, HEIGHT, RADIUS] = [400, 330, 22];
const COLORS = ["var(--accent)", "var(--second)", "#b9831f", "#7473c4", "#5d8043", "#c4633a"];
const [ASKED_EACH, DRAWN_EACH] = [24, 10];
const FAINTEST = Math.log(1.15);

/** The most central styles, but two of a category at most, or "jeans" would fill a picture with its variants. */
function varied(styles) {
  const kept = d3.groups(styles, ({ category }) => category).flatMap(([, alike]) => alike.slice(0, 2));
  return styles.filter((style) => kept.includes(style)).slice(0, DRAWN_EACH);
}

function layOut(communities) {
  const nodes = communities.flatMap(({ styles }, community) => styles.map((style) => ({ ...style, community })));
  const byKey = new Map(nodes.map((node) => [node.key, node]));
  const links = nodes.flatMap((source) =>
    source.matches
      .map(({ style, support }) => ({ source, target: byKey.get(style.key), pull: Math.log(support.distinctiveness) }))
      .filter(({ target, pull }) => target && pull > FAINTEST),
  );
  const room = Math.min(innerWidth, 3 * WIDTH);
  const rows = Math.ceil(communities.length / (Math.floor(room / WIDTH) || 1));
  const columns = Math.ceil(communities.length / rows);
  const simulation = d3
    .forceSimulation(nodes)
    .force(
      "link",
      d3
        .forceLink(links)
        .distance(120)
        .strength(({ source, target }) => (source.community === target.community ? 0.03 : 0.002)),
    )
    .force("apart", d3.forceCollide(50).iterations(3))
    .force("x", d3.forceX(({ community }) => (room / columns) * (community % columns)).strength(0.12))
    .force("y", d3.forceY(({ community }) => HEIGHT * Math.floor(community / columns)).strength(0.16))
    .stop();
  simulation.tick(300);
  return { nodes, links };
}

function picture(communities) {
  const { nodes, links } = layOut(communities);
  const lines = links.map(({ source, target, pull }) => {
    const stroke = source.community === target.community ? COLORS[source.community] : "#8f858099";
    return svg("line", {
      x1: source.x,
      y1: source.y,
      x2: target.x,
      y2: target.y,
      stroke,
      "stroke-width": 0.5 + 2.5 * pull,
    });
  });
  const light = (node) => () =>
    links.forEach(({ source, target }, index) => lines[index].classList.toggle("lit", [source, target].includes(node)));
  const dot = (node) =>
    svg(
      "g",
      {
        transform: `translate(${node.x} ${node.y})`,
        onclick: () => openLooks([node.key]),
        onpointerenter: light(node),
        onpointerleave: light(),
      },
      svg("circle", { r: RADIUS, stroke: COLORS[node.community] }),
      swatch(node.key, { x: -16, y: -16, width: 32, height: 32 }),
      node.name.match(/\S.{0,15}(?=\s|$)|\S+/g).map((text, line) => svg("text", { y: RADIUS + 14 + 12 * line }, text)),
    );
  const [[left, right], [top, bottom]] = ["x", "y"].map((axis) => d3.extent(nodes, (node) => node[axis]));
  const width = right - left + 140;
  const viewBox = [left - 70, top - 30, width, bottom - top + 90].join(" ");
  return svg(
    "svg",
    {
      class: "network",
      viewBox,
      style: { "--width": `${width}px` },
      role: "img",
      "aria-label": "The network of the styles listed below",
    },
    lines,
    nodes.map(dot),
  );
}

const community = ({ name, size, styles }, index) =>
  html(
    "li",
    { style: { "--color": COLORS[index] } },
    html("h3", {}, capital(name)),
    html("small", {}, `${counted(size, "style")}, the most central first`),
    html("p", {}, styles.map(styleChip)),
  );

function communities({ gender }) {
  const matches = field("matches", { gender, first: 60 }, "style { key }", "support { distinctiveness }");
  const styles = field("styles", { first: ASKED_EACH }, "key name category", matches);
  return panel({
    title: "Communities",
    lede: "Styles that are worn together more often than chance would have it. A thicker line is a stronger pull.",
    graphql: query(field("communities", { gender, first: COLORS.length }, "name size", styles)),
    cypher: cypherFor("attractions", { gender }),
    draw(found) {
      if (!found.length) return note("No two styles attract each other yet. That takes more posts.");
      const drawn = found.map((one) => ({ ...one, styles: varied(one.styles) }));
      return [picture(drawn), html("ol", { class: "communities" }, drawn.map(community))];
    },
  });
}

export default {
  name: "Network",
  controls: () => [row(gender())],
  heading: ({ gender }) => `The style network: ${sliceName({ gender })}`,
  results: ({ gender }) => [sliceSize({ gender }), communities({ gender })],
};
