// How counted facts read, and how far they can be trusted.

const Z = 1.96;
export const THIN_SLICE = 30;
export const FEW_POSTS = 5;

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const signed = (number, digits = 2) => d3.format(`+.${digits}f`)(number);

/** The 95% Wilson interval, a post being one sighting. Its lower end is the API's `weight`. */
export function interval({ share, weight, count, total, posts }) {
  const n = count ? (total * posts) / count : total;
  const spread = Z * Math.sqrt((share * (1 - share)) / n + (Z / 2 / n) ** 2);
  return [weight, n ? Math.min(1, (share + Z ** 2 / 2 / n + spread) / (1 + Z ** 2 / n)) : 1];
}

export const range = (support) => interval(support).map(percent).join(" to ");

export const tally = ({ count, total }) => `${count.toLocaleString("en")} of ${counted(total, "look")}`;

export const inFull = (support) =>
  `${percent(support.share)} (${range(support)}), ${tally(support)}, ${support.lift.toFixed(1)}× the usual share`;
