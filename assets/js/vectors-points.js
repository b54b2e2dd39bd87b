// Input and output vectors on the run's fixed principal axes.

import { t } from "./language.js";
import { INPUT, TARGET, disc, font, labelSpace, path, pointable, surface, write } from "./vectors-canvas.js";

// Spots for a label, nearest first, in label widths and heights: a tight cluster gets a ring of labels.
const SPOTS = [1, 2, 3, 4].flatMap((ring) =>
  [0, 4, 6, 2, 7, 5, 1, 3].map((eighth) => [Math.cos((eighth * Math.PI) / 4), Math.sin((eighth * Math.PI) / 4), ring]));

export function pointsPanel({ words, groups }, run, onWord) {
  const { canvas, begin } = surface(t("The vectors on a map"));
  const group = new Map(Object.values(groups).flatMap((members, index) => members.map((word) => [word, index])));
  const low = [0, 0], high = [1e-6, 1e-6];
  for (const { points } of run.frames) {
    points.forEach((value, at) => {
      low[at % 2] = Math.min(low[at % 2], value);
      high[at % 2] = Math.max(high[at % 2], value);
    });
  }
  const lastSpot = new Map(); // Tried first, so that labels do not flicker as the points move.
  let placed = [], widths;

  function draw({ frame, weights, next, blend, updated, word: pointed, ended }) {
    const { pen, width, height, colours } = begin((width) => Math.min(390, width * 0.92));
    const scale = Math.min((width - 130) / (high[0] - low[0]), (height - 76) / (high[1] - low[1]));
    const onScreen = (x, y) => [width / 2 + (x - (low[0] + high[0]) / 2) * scale, height / 2 - (y - (low[1] + high[1]) / 2) * scale];
    const between = (at) => weights.points[at] + blend * (next.points[at] - weights.points[at]);
    const colourOf = (word) => colours.categories[group.get(word)] ?? (group.size ? colours.neutral : colours.positive);
    const count = words.length, size = width < 400 ? 13 : 15;
    placed = Array.from({ length: 2 * count }, (_, at) => onScreen(between(2 * at), between(2 * at + 1)));

    const [originX, originY] = onScreen(0, 0);
    path(pen, [[0, originY], [width, originY]], colours.line);
    path(pen, [[originX, 0], [originX, height]], colours.line);
    const inputs = ended ? [] : [...words.keys()].filter((word) => frame.roles[word] & INPUT);
    pen.globalAlpha = 0.55;
    words.forEach((_, word) => {
      if (frame.roles[word] <= INPUT || pointed !== null) return;
      const colour = frame.roles[word] & TARGET ? colours.target : colours.noise;
      for (const input of inputs) path(pen, [placed[input], placed[count + word]], colour, 1.5);
    });
    pen.globalAlpha = 1;
    if (updated) {
      placed.forEach((to, at) => path(pen, [onScreen(frame.points[2 * at], frame.points[2 * at + 1]), to], colours.changed, 4));
    }
    if (pointed !== null) {
      for (const at of [pointed, count + pointed]) disc(pen, ...placed[at], 13, `${colours.changed}55`, colours.changed, 2);
    }
    words.forEach((_, word) => {
      const [x, y] = placed[count + word];
      Object.assign(pen, { strokeStyle: colourOf(word), lineWidth: 1.5, globalAlpha: 0.6 });
      pen.strokeRect(x - 3.5, y - 3.5, 7, 7);
    });
    pen.globalAlpha = 1;
    words.forEach((_, word) => disc(pen, ...placed[word], 5.5, colourOf(word), inputs.includes(word) ? colours.ink : colours.paper, 1.5));

    pen.font = font(size, 600);
    if (widths?.size !== size) widths = Object.assign(words.map((word) => pen.measureText(word).width + 5), { size });
    const claim = labelSpace(0, 0, width, height), tall = size + 2;
    for (const [x, y] of placed) claim.reserve(x, y, 8);
    for (const word of new Set([...(pointed === null ? [] : [pointed]), ...words.keys()])) {
      const [x, y] = placed[word];
      const tried = ended || !lastSpot.has(word) ? SPOTS : [lastSpot.get(word), ...SPOTS];
      const spots = tried.map(([dx, dy, ring]) => [x + Math.round(dx) * (widths[word] / 2) + dx * (ring * 15 - 7), y + dy * ring * tall]);
      const found = claim(spots, widths[word], tall);
      if (found < 0) continue;
      lastSpot.set(word, tried[found]);
      const [labelX, labelY] = spots[found], [dx, , ring] = tried[found];
      if (ring > 1) path(pen, [[x, y], [labelX - (Math.round(dx) * widths[word]) / 2, labelY]], `${colourOf(word)}99`);
      write(pen, words[word], labelX, labelY, colours.ink, "center");
    }
  }

  function under(x, y) {
    const distances = placed.map(([px, py]) => Math.hypot(px - x, py - y)), at = distances.indexOf(Math.min(...distances));
    if (!(distances[at] < 22)) return null;
    const word = at % words.length;
    return { word, tip: `${words[word]}: ${at < words.length ? t("input vector") : t("output vector")}` };
  }

  pointable(canvas, under, onWord);
  return { canvas, draw };
}
