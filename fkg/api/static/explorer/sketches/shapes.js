// Garments' silhouettes in a square of 64: [outline, seams]. An unknown category is drawn as its group's.

const LONG_SLEEVES = "13 5 7 39-7 1-5-29v33H17V24l-5 29-7-1 7-39z";
const JACKET = `M25 8q7 3 14 0l${LONG_SLEEVES}`;
const JUMPER = `M25 8q7 8 14 0l${LONG_SLEEVES}`;
const TEE = "M24 9q8 8 16 0l11 4 9 13-9 5-4-6v31H17V25l-4 6-9-5 9-13z";
const COAT = "M26 3q6 3 12 0l11 5 6 36-6 1-4-25 3 42H16l3-42-4 25-6-1 6-36z";
const TROUSERS = "M20 3h24l4 58H36l-4-39-4 39H16z";
const LAPELS = "M25 8l7 27 7-27M25 8l-3 9 4 1-2 3 8 14 8-14-2-3 4-1-3-9M32 35v22M20 45h7M37 45h7";
const SHOE = "M5 30q9 5 17-2l14 9q21 3 23 9v3H4z";

const SHAPES = {
  top: [TEE],
  tank_top: ["M21 7h5q6 17 12 0h5q0 13 5 18l-1 32H17l-1-32q5-5 5-18z"],
  shirt: [JACKET, "M25 8l2 9 5-4 5 4 2-9-7 5zM32 13v44M37 24h6"],
  blouse: [
    "M25 9l7 12 7-12 10 3q10 15 9 32l-8 1-6-19-1 14 5 15q-16 4-32 0l5-15-1-14-6 19-8-1q-1-17 9-32z",
    "M21 40h22",
  ],
  polo: [TEE, "M24 9l3 9 5-4 5 4 3-9M32 14v12"],
  kurta: [COAT, "M27 4q5 6 10 0M32 7v16M19 46v16M45 46v16"],
  sweater: [JUMPER, "M23 9q9 11 18 0M17 52h30"],
  hoodie: [`M25 8q7-11 14 0l${LONG_SLEEVES}`, "M24 9q8 14 16 0M29 16v9M35 16v9M25 39h14l3 11H22z"],
  outer: [JACKET, "M25 8l1 9 6-3 6 3 1-9M32 14v43M17 52h30M22 36l-1 9M42 36l1 9"],
  cardigan: [JUMPER, "M25 8l7 24 7-24M32 32v25M21 42h7v7h-7zM36 42h7v7h-7z"],
  vest: ["M20 8h6l6 20 6-20h6q-1 13 4 18v26l-11 5-5-6-5 6-11-5V26q5-5 4-18z", "M32 28v23"],
  blazer: [JACKET, LAPELS],
  suit: [JACKET, `${LAPELS}M32 11l-2 12 2 4 2-4z`],
  coat: [COAT, "M26 3l6 20 6-20M32 23v39M19 32h26M19 35h26"],
  full: ["M23 3h4q5 9 10 0h4l2 13-4 10 14 33q-21 6-42 0l14-33-4-10z", "M25 26h14"],
  jumpsuit: ["M23 2h4q5 8 10 0h4l2 11-3 11 8 38H35l-3-27-3 27H16l8-38-3-11z", "M24 24h16"],
  swimwear: ["M22 7h3q7 20 14 0h3l3 17-4 12 4 10-10 11h-6L19 46l4-10-4-12z"],
  sari: ["M26 5l6 4 5-6 7 2 8 38-8-3 2 22H18l6-36-2-8-6 1 2-11z", "M37 3L24 28M43 12L22 40M32 38l-3 24M35 38l2 24"],
  kimono: ["M26 3h12l21 8v27H44l-2-12v36H22V26l-2 12H5V11z", "M38 3l-9 19M26 3l6 12M22 22h20v8H22zM27 30v32"],
  hanbok: ["M27 4h10l9 3 13 17q-5 7-16-4l12 40q-23 5-46 0l12-40Q10 31 5 24L18 7z", "M21 20h22M37 4l-7 12-2 20M30 16l4 16"],
  qipao: ["M28 2h8v4l10 4 1 6-6 1-2 10 4 11-2 24H23l-2-24 4-11-2-10-6-1 1-6 10-4z", "M28 6h8M32 6l-8 9M39 46v16"],
  abaya: ["M27 3q5 5 10 0l9 4 13 29-10 4-4-12 5 34H14l5-34-4 12-10-4L18 7z", "M32 6v56"],
  thobe: [COAT, "M26 6q6 3 12 0M32 7v17M37 15h6v6h-6z"],
  wedding_dress: ["M24 7q4-4 8 1 4-5 8-1l-3 14q17 10 21 39-26 4-52 0 4-29 21-39z", "M27 21h10"],
  academic_gown: ["M26 5l6 9 6-9 10 4 13 30-13 4 1 18H15l1-18-13-4L16 9z", "M32 14v47M18 20l-2 23M46 20l2 23"],
  role: [JACKET, "M32 10v47M21 22h7v6h-7zM36 22h7v6h-7zM17 44h30"],
  bottom: [TROUSERS, "M20 7h24M32 7v12M24 20l-2 39M40 20l2 39"],
  jeans: [TROUSERS, "M20 7h24M32 7v12M26 7q0 6-6 7M38 7q0 6 6 7M16 57h12M36 57h12"],
  leggings: ["M22 3h20q3 14-1 58h-6l-3-40-3 40h-6q-4-44-1-58z", "M22 8h20"],
  shorts: ["M17 15h30l6 31-18 3-3-16-3 16-18-3z", "M16 20h32M32 20v10"],
  skirt: ["M22 12h20l12 38q-22 7-44 0z", "M21 17h22M26 17l-5 35M38 17l5 35"],
  shoes: [SHOE, "M4 46h55M26 31l-3 4M31 34l-3 4"],
  boots: ["M15 9h20l1 27q7 7 20 10l1 7H28l-3-3v4H14z", "M15 15h20"],
  heels: ["M11 17q11 8 21 24 9 2 15-1l13 8v2H33L16 31l-2 19h-3L8 27z"],
  sandals: ["M5 45h9V27h4l12 18h5l5-9h5l4 9h10v4H5z"],
  flats: ["M6 35q19 9 34 3 16 2 19 8v1H6z"],
  dress_shoes: ["M6 29q9 4 17-1l13 8q21 4 24 10v2H28l-10-3v4H5z", "M36 36l-5 11"],
  accessory: ["M32 10l20 22-20 22-20-22z"],
  hat: ["M18 36q0-20 14-19 14-1 14 19l14 5q-28 11-56 0z", "M18 35q14 5 28 0"],
  glasses: ["M4 24h24l4 2 4-2h24l-3 13q-9 8-19 0l-4-8h-4l-4 8q-10 8-19 0z"],
  bag: ["M13 25h8q0-17 11-17t11 17h-3q0-14-8-14t-8 14h27l4 30H9z", "M12 36h40M32 36v5"],
  scarf: ["M17 10q15-7 30 0v11l-4 2 2 35H33V25h-3l-3 25-11-2 3-26-2-1z", "M17 15q15 7 30 0"],
  hijab: ["M32 5q16 0 16 22 0 9 9 21-25 20-50 0 9-12 9-21Q16 5 32 5z", "M32 13q10 1 9 12-2 12-9 12t-9-12q-1-11 9-12zM19 38q13 13 27-2"],
  tie: ["M26 5h12l-3 9 6 37-9 9-9-9 6-37z", "M29 14h6"],
  belt: ["M3 27h58v10H3z", "M25 24h14v16H25zM31 32h9"],
  tights: ["M23 3h18q3 14-2 52l6 6H34l-2-40-2 40H19l6-6q-5-38-2-52z"],
};

export const shapeOf = (category, group) => SHAPES[category] ?? SHAPES[group] ?? SHAPES.accessory;
