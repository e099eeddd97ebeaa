import { field, query, queryEach, sliceOf, STYLE, styleInput, SUPPORT } from "../api/graphql.js";
import { filters, occasion, plain, row, select } from "../controls/controls.js";
import { detail, garment, inWords, listingOf, pooling } from "../controls/garments.js";
import { html, note, warning } from "../dom.js";
import { counted, THIN_SLICE } from "../numbers.js";
import { panel, sliceSize } from "../panel.js";
import { isThin, trendChart } from "../results/chart.js";
import { gapChart, legend } from "../results/gaps.js";
import { changeControls } from "../state.js";
import { capital, fullName, known, sliceName } from "../vocabulary.js";

const DAY = "%-d %b %Y";
const PERIODS = { week: DAY, month: "%b %Y", quarter: "Q%q %Y", year: "%Y" };
const MONTHS = ["3", "6", "12"];
// A look with no date fails any filter by date.
const EARLIEST = "0001-01-01";
// If no smaller change of share could have been found, finding none says little.
const TELLING_CHANGE = 0.1;

function againstYearBefore({ name, points }, step, period) {
  const beyond = points.filter(({ beyondSeason }) => beyondSeason);
  return beyond.length
    ? `${name}: the share differs from the year before beyond chance in ${counted(beyond.length, step)}, ` +
        `first in ${period(new Date(beyond[0].start))}. `
    : `${name}: no ${step} differs from the year before beyond chance, so any rise may be only the season’s. `;
}

function chart(lines, step) {
  const points = lines.flatMap((line) => line.points);
  if (!points.length) return note("No dated look here shows whether it is worn. Try fewer filters.");
  const period = d3.utcFormat(PERIODS[step]);
  const compared = lines.filter((line) => line.points.some(({ yearBefore }) => yearBefore));
  // Two lines are enough for one chart.
  const alone = ({ name, points }) => ({ name, points: points.map((one) => ({ ...one, yearBefore: null })) });
  return [
    trendChart(lines.length > 1 ? lines.map(alone) : lines, period),
    compared.length &&
      html(
        "p",
        { class: "lede" },
        lines.length === 1 && "The dashed line is the year before. ",
        compared.map((line) => againstYearBefore(line, step, period)),
      ),
    points.some(isThin) && warning(`Hollow points rest on under ${THIN_SLICE} looks, which is too thin to trust.`),
  ];
}

function trend(state) {
  const keys = [...new Set([state.category ?? known.commonest, state.against].filter(Boolean))];
  const [names, step] = [keys.map(fullName), state.step ?? "month"];
  const selection = ["start", SUPPORT, "yearBefore { discountedShare } beyondSeason"];
  const which = state.category ? "" : "Until you choose a garment, it shows the one that is worn most.";
  return panel({
    title: `${capital(names.join(" and "))} over time`,
    lede: `The share of the looks that wear it, with each author counted once, and its likely range. ${which}`,
    graphql: queryEach(keys, (key) => field("trend", { style: styleInput(key), ...sliceOf(state), step }, ...selection)),
    rows: (...answers) => answers.flatMap((points, at) => points.map((point) => ({ style: names[at], ...point }))),
    draw: (...answers) =>
      chart(
        answers.map((points, at) => ({ name: capital(names[at]), points })),
        step,
      ),
  });
}

function chartStyle(category) {
  changeControls({ category });
  scrollTo(0, 0);
}

const daysOf = ({ since, until }) => [since, until].map((day) => d3.utcFormat(DAY)(new Date(day))).join(" to ");

function nothingFound({ period, yearBefore, leastChange }, months) {
  if (!period) return warning("Too few posts to tell: none here has a date.");
  const size = (one) => `${counted(one.posts, "post")} by ${counted(one.authors, "author")} from ${daysOf(one)}`;
  const sizes = `${size(period)}, against ${size(yearBefore)}.`;
  const limit = leastChange && ` No change of under ${(100 * leastChange).toFixed(1)} points could have been found.`;
  if (leastChange && leastChange <= TELLING_CHANGE) return note(`No style has changed beyond chance in ${sizes}`, limit);
  return warning(`Too few posts to tell: ${sizes}`, limit, months < 12 && " Try a longer period.");
}

function changes({ found, period, yearBefore }) {
  const entry = ({ style, change, support, supportBefore }) => ({
    style,
    supports: [support, supportBefore],
    fairGap: change,
    onclick: () => chartStyle(style.key),
  });
  return [legend([period, yearBefore].map(daysOf)), gapChart(found.map(entry), "like for like")];
}

function rising(state) {
  const selection = [
    "period { since until posts authors } yearBefore { since until posts authors } leastChange",
    field("found", {}, STYLE, "change", SUPPORT, SUPPORT.replace("support", "supportBefore")),
  ];
  const months = Number(state.months ?? MONTHS[0]);
  return panel({
    title: "Rising and falling",
    lede: `${capital(fullName(state.category ?? "everything"))} in the latest ${counted(months, "month")}, against the
      same days a year before, like for like: at one mix of occasions and genders, with each author counted once.
      Click a style to chart it.`,
    graphql: query(field("changes", { ...sliceOf(state), ...listingOf(state), months }, ...selection)),
    rows: ({ found, period, yearBefore }) => found.map((one) => ({ ...one, period, yearBefore })),
    draw: (report) => (report.found.length ? changes(report) : nothingFound(report, months)),
  });
}

export default {
  name: "Trends",
  defaults: () => ({ step: "quarter", months: MONTHS[0] }),
  controls: () => [
    filters([occasion()]),
    row(garment(), inWords(), garment("against", "Chart it against", "Nothing"), inWords("against", "Or against any words")),
    row(
      select("step", "Chart per", plain(...Object.keys(PERIODS))),
      select(
        "months",
        "Risers over",
        MONTHS.map((months) => [months, `${months} months`]),
      ),
      detail("Split risers by"),
      pooling(),
    ),
  ],
  heading: (state) => `Trends: ${sliceName(state)}`,
  results: (state) => [
    sliceSize({ ...state, since: state.since ?? EARLIEST }, "dated posts only"),
    trend(state),
    rising(state),
  ],
  lacking: () =>
    !known.date &&
    `Trends need dates, and no post has one. They come from EXIF or a table of posts. To try this view on generated
      posts, run “make run DEMO=trends”.`,
};
