// What each kind of answer looks like on the map: its marks, its arrows and its legend.

import { el, percent } from "./dom.js";
import { t } from "./language.js";
import { fixed } from "./vectors-canvas.js";

const swatch = (colour) => el("i", { class: "mark dot", style: `background:${colour}` });
const cosine = (word, score) => `${word}: ${t("cosine")} ${fixed(score, 3)}`;

const titles = ({ explained, points }) =>
  explained.length ? explained.map((share, axis) => t("PC {axis}: {share} of the variance", { axis: axis + 1, share: percent(share, 0) }))
    : points[0].map((_, axis) => `t-SNE ${axis + 1}`);

function neighbours(answer, colours) {
  const { words, points, cosines, results } = answer, low = Math.min(...cosines), high = cosines[1];
  const marks = words.map((word, rank) => {
    const closeness = (cosines[rank] - low) / (high - low || 1), strong = rank <= results.length;
    const look = rank ? { colour: colours.faded(colours.positive, 0.3 + 0.7 * closeness), size: 8 + 8 * closeness, type: strong ? 17 : 14 }
      : { colour: colours.negative, size: 20, type: 24, always: true };
    return { word, point: points[rank], tip: cosine(word, cosines[rank]), strong, ...look };
  });
  const arrows = results.map((_, rank) => ({ from: points[0], to: points[rank + 1], colour: colours.faded(colours.neutral, 0.3) }));
  const scale = el("span", { class: "scale" }, fixed(low), el("i", { class: "closeness" }), fixed(high));
  return { marks, arrows, titles: titles(answer), legend: [[swatch(colours.negative), words[0]], [scale, t("cosine")]] };
}

function atlas(answer, colours) {
  const { words, points, regions, regionNames, query, results } = answer;
  const scores = new Map([...query.map((word) => [word, 1]), ...results.map(({ word, score }) => [word, score])]);
  const crowded = words.length > 200;
  const marks = words.map((word, at) => {
    const point = points[at], score = scores.get(word);
    if (score === undefined) return { word, point, colour: colours.faded(colours.categories[regions[at]], crowded ? 0.65 : 1), size: crowded && !scores.size ? 6 : 10, type: crowded ? 14 : 16, rank: -2 };
    const look = word === query[0] ? { size: 18, type: 22, always: true } : { size: 10, type: 16 };
    return { word, point, colour: colours.ink, strong: true, tip: cosine(word, score), rank: score, ...look };
  }).sort((a, b) => b.rank - a.rank);
  const legend = regionNames.map((names, region) => [swatch(colours.categories[region]), `${names.slice(0, 2).join(", ")}…`]);
  return { marks, titles: titles(answer), legend, focus: crowded && query.length ? marks[0].point : null };
}

function analogy(answer, colours) {
  const { words, points, results } = answer, aim = points.at(-1);
  const marks = words.map((word, at) => ({
    word, point: points[at], tip: at < 3 ? word : cosine(word, results[at - 3].score), strong: at < 4, always: at < 4,
    colour: at < 2 ? colours.positive : at < 4 ? colours.negative : colours.neutral, size: at < 4 ? 16 : 9, type: at < 4 ? 24 : 14,
  }));
  marks.splice(4, 0, { word: `${words[1]} − ${words[0]} + ${words[2]}`, point: aim, colour: colours.positive, size: 14, type: 14, hollow: true });
  const arrows = [
    { from: points[0], to: points[1], colour: colours.positive, head: true },
    { from: points[2], to: points[3], colour: colours.negative, head: true },
    { from: points[2], to: aim, colour: colours.positive, dashed: true },
  ];
  const legend = [
    [swatch(colours.positive), t("the given step, and dotted, its copy")],
    [swatch(colours.negative), t("the step to the answer")],
    [swatch(colours.neutral), t("runners-up")],
  ];
  return { marks, arrows, titles: [t("along the step"), t("between the pairs"), t("how the steps differ")], legend };
}

function odd(answer, colours) {
  const { points, results } = answer, rest = points.slice(1);
  const centre = rest[0].map((_, axis) => rest.reduce((sum, point) => sum + point[axis], 0) / rest.length);
  const colourOf = (at) => (at ? colours.positive : colours.negative);
  return {
    marks: results.map(({ word, score }, at) =>
      ({ word, point: points[at], tip: cosine(word, score), colour: colourOf(at), size: at ? 14 : 20, type: at ? 19 : 24, strong: true, always: true })),
    arrows: points.map((point, at) => ({ from: centre, to: point, colour: colours.faded(colourOf(at), 0.6), dashed: !at })),
    titles: titles(answer),
    legend: [[swatch(colours.negative), t("the odd one out")], [swatch(colours.positive), t("the rest")]],
  };
}

function axis({ query, results }, colours) {
  const colourOf = (score) => (score < 0 ? colours.negative : colours.positive);
  const reach = Math.max(1, ...results.map(({ score }) => Math.abs(score))) * 1.3;
  const marks = results.map(({ word, score }, at) => ({
    word, point: [score, results.length - at], tip: `${word}: ${fixed(score, 3)}`, colour: colourOf(score), size: 13,
    type: results.length > 20 ? 13 : 17, strong: true, side: score < 0 ? 2 : 1,
  }));
  return {
    marks,
    arrows: marks.map(({ point, colour }) => ({ from: [0, point[1]], to: point, colour: colours.faded(colour, 0.55) })),
    ticks: { range: [-reach, reach], values: [-1, 0, 1], words: [`← ${query[0]}`, "0", `${query[1]} →`] },
    legend: query.map((word, side) => [swatch(colourOf(side - 0.5)), t("nearer to {word}", { word })]),
  };
}

export const FIGURES = { neighbours, atlas, analogy, odd, axis };
