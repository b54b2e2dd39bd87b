// The network between its two weight matrices. A word's row of each matrix lies beside its node.

import { percent } from "./dom.js";
import { t } from "./language.js";
import { INPUT, NOISE, TARGET, disc, fixed, font, pointable, surface, write } from "./vectors-canvas.js";

const TOP = 28;
const STRENGTHS = 4;

export function networkPanel({ words }, run, onWord) {
  const { canvas, begin } = surface(t("The network and its weights"));
  const { dim, method } = run.settings, glove = method === "glove";
  const rowHeight = Math.max(7, Math.min(36, Math.floor(580 / words.length)), words.length <= 60 ? 15 : 0);
  const final = run.frames.at(-1);
  const range = Math.max(0.1, ...final.inputs.map(Math.abs), ...final.outputs.map(Math.abs)) * 0.85;
  const shown = (value) => (glove ? fixed(Math.exp(value), 1) : percent(value, value < 0.0995 ? 1 : 0));
  const rowY = (word) => TOP + (word + 0.5) * rowHeight;
  let columns, current;

  function layOut(pen, width) {
    const narrow = width < 520, size = Math.min(narrow ? 12 : 16, Math.max(12, rowHeight - 2));
    pen.font = font(size, 700);
    const label = Math.min(width * 0.16, Math.max(...words.map((word) => pen.measureText(word).width))) + 10;
    const matrix = Math.min(dim * 24, width * (narrow ? 0.13 : 0.16)), bar = narrow ? 34 : 58;
    const left = matrix + label + 9, right = width - matrix - bar - label - 9;
    const gap = Math.min(narrow ? 34 : 54, (words.length * rowHeight) / dim);
    const radius = Math.min(gap * 0.42, (right - left) * 0.13);
    const hiddenY = (unit) => TOP + (words.length * rowHeight) / 2 + (unit - (dim - 1) / 2) * gap;
    return { narrow, size, label, matrix, bar, left, right, middle: (left + right) / 2, radius, hiddenY, width };
  }

  /** Edges are drawn in a few bundles of one colour and strength each, which is far quicker than singly. */
  function edges(pen, colours, weights, x, chosen, alpha, thickness) {
    const bundles = Array.from({ length: 2 * STRENGTHS }, () => new Path2D());
    for (const word of chosen) {
      for (let unit = 0; unit < dim; unit++) {
        const weight = weights[word * dim + unit];
        const strength = Math.min(STRENGTHS - 1, Math.floor((Math.abs(weight) / range) * STRENGTHS));
        const bundle = bundles[2 * strength + (weight < 0)];
        bundle.moveTo(x, rowY(word));
        bundle.lineTo(columns.middle, columns.hiddenY(unit));
      }
    }
    bundles.forEach((bundle, index) => {
      const strength = ((index >> 1) + 1) / STRENGTHS;
      pen.strokeStyle = index & 1 ? colours.negative : colours.positive;
      pen.globalAlpha = alpha(strength);
      pen.lineWidth = thickness(strength);
      pen.stroke(bundle);
    });
    pen.globalAlpha = 1;
  }

  function matrix(pen, colours, weights, x, before) {
    const cell = columns.matrix / dim, seam = Math.min(cell, rowHeight) > 9 ? 1 : 0;
    words.forEach((_, word) => {
      const y = TOP + word * rowHeight;
      for (let unit = 0; unit < dim; unit++) {
        pen.fillStyle = colours.shade(weights[word * dim + unit] / range);
        const from = Math.round(x + unit * cell);
        pen.fillRect(from, y, Math.round(x + (unit + 1) * cell) - from - seam, rowHeight - seam);
      }
    });
    if (!before) return;
    // The full softmax moves every output row a little, so an outline's strength shows how much.
    const moves = words.map((_, word) => rowMove(before, weights, word, dim)), most = Math.max(...moves);
    const least = moves.every(Boolean) ? 0.1 : 0.5;
    moves.forEach((move, word) => {
      if (!move) return;
      Object.assign(pen, { strokeStyle: colours.changed, lineWidth: 2.5, globalAlpha: least + (1 - least) * (move / most) });
      pen.strokeRect(x + 1, TOP + word * rowHeight + 1, columns.matrix - 3, rowHeight - 3);
    });
    pen.globalAlpha = 1;
  }

  function label(pen, colours, word, x, align, fill, lit) {
    if (rowHeight < 12 && !fill && !lit) return;
    pen.font = font(columns.size, fill || lit ? 700 : 500);
    const width = Math.min(columns.label - 8, pen.measureText(words[word]).width), height = Math.max(14, Math.min(22, rowHeight - 1));
    if (fill) {
      pen.beginPath();
      pen.roundRect((align === "left" ? x : x - width) - 4, rowY(word) - height / 2, width + 8, height, 5);
      Object.assign(pen, { fillStyle: fill === colours.ink ? fill : `${fill}55` }).fill();
    }
    const colour = fill === colours.ink ? colours.paper : fill || lit ? colours.ink : colours.soft;
    write(pen, words[word], x, rowY(word) + 0.5, colour, align, columns.label - 8);
  }

  function draw(moment) {
    const { pen, width, colours } = begin(() => TOP + words.length * rowHeight + 4);
    const { frame, weights, fed, updated } = moment;
    const { left, right, middle, radius, hiddenY, narrow, bar } = (columns = layOut(pen, width));
    const { hidden, predicted } = fed ?? frame;
    const all = [...words.keys()];
    const roles = fed ? all.map((word) => (word === fed.word ? INPUT : 0)) : frame.roles;
    const likeliest = all.toSorted((a, b) => predicted[b] - predicted[a]).slice(0, 4);
    current = { weights, hidden, predicted };

    pen.font = font(narrow ? 11 : 13, 600);
    write(pen, t("Input vectors"), 0, 12, colours.soft);
    write(pen, t("Hidden"), middle, 12, colours.soft, "center");
    write(pen, t("Output vectors"), width, 12, colours.soft, "right");
    if (!narrow) write(pen, glove ? t("Count") : t("Prediction"), width - columns.matrix - 10, 12, colours.soft, "right");
    if (moment.word !== null) {
      Object.assign(pen, { fillStyle: colours.changed, globalAlpha: 0.22 });
      pen.fillRect(0, TOP + moment.word * rowHeight - 1, width, rowHeight + 1);
      pen.globalAlpha = 1;
    }

    const faint = [(strength) => (0.04 + 0.24 * strength ** 2) * Math.min(1, 200 / (words.length * dim)) ** 0.5, () => 1];
    const bold = [(strength) => 0.35 + 0.55 * strength, (strength) => (narrow ? 2 : 3.4) * strength + 0.3];
    edges(pen, colours, weights.inputs, left, all, ...faint);
    edges(pen, colours, weights.outputs, right, all, ...faint);
    edges(pen, colours, weights.inputs, left, all.filter((word) => roles[word] & INPUT), ...bold);
    edges(pen, colours, weights.outputs, right, fed ? likeliest : all.filter((word) => roles[word] > INPUT), ...bold);
    matrix(pen, colours, weights.inputs, 0, updated && frame.inputs);
    matrix(pen, colours, weights.outputs, width - columns.matrix, updated && frame.outputs);

    const node = Math.min(narrow ? 4 : 6, rowHeight * 0.36), barX = width - columns.matrix - bar;
    const amounts = glove ? Array.from(predicted, Math.exp) : predicted;
    const full = Math.max(...amounts, glove ? 2 : run.settings.negative ? 1 : 0.25);
    for (const word of all) {
      const role = roles[word], y = rowY(word), lit = word === moment.word || (fed && likeliest.includes(word));
      const fill = role & TARGET ? colours.target : role & NOISE ? colours.noise : null;
      disc(pen, left, y, node, role & INPUT ? colours.ink : colours.paper, colours.neutral);
      disc(pen, right, y, node, colours.shade(amounts[word] / full), fill ?? colours.neutral, fill ? 2 : 1);
      label(pen, colours, word, left - node - 7, "right", role & INPUT && colours.ink, word === moment.word);
      label(pen, colours, word, right + node + 7, "left", fill, lit);
      const height = Math.max(4, Math.min(16, rowHeight - 4));
      Object.assign(pen, { fillStyle: fill ?? colours.positive, globalAlpha: 0.38 });
      pen.fillRect(barX + 2, y - height / 2, Math.max(1, ((bar - 8) * amounts[word]) / full), height);
      pen.globalAlpha = 1;
      pen.font = font(narrow ? 10 : 13, 650);
      if (fill || lit) write(pen, shown(predicted[word]), barX + 4, y + 0.5, colours.ink);
    }
    hidden.forEach((value, unit) => {
      disc(pen, middle, hiddenY(unit), radius, colours.shade(value / range), colours.neutral, 1.5);
      pen.font = font(Math.min(14, radius * 0.68), 650);
      const colour = Math.abs(value) > 0.75 * range ? "#fff" : colours.ink;
      if (radius > 13) write(pen, fixed(value), middle, hiddenY(unit) + 0.5, colour, "center");
    });
  }

  function under(x, y) {
    const word = Math.floor((y - TOP) / rowHeight);
    if (!columns || word < 0 || word >= words.length) return null;
    const { matrix: size, width, left, right } = columns;
    if (x > left + 12 && x < right - 12) {
      const unit = current.hidden.findIndex((_, at) => Math.hypot(x - columns.middle, y - columns.hiddenY(at)) <= columns.radius);
      return unit < 0 ? null : { tip: `${t("Hidden")} ${unit + 1}: ${fixed(current.hidden[unit], 3)}` };
    }
    if (x >= size && x < width - size) return { word };
    const [weights, from] = x < size ? [current.weights.inputs, 0] : [current.weights.outputs, width - size];
    const unit = Math.max(0, Math.min(dim - 1, Math.floor(((x - from) / size) * dim)));
    return { word, tip: `${words[word]} [${unit + 1}] = ${fixed(weights[word * dim + unit], 3)}` };
  }

  pointable(canvas, under, onWord);
  return { canvas, draw, range, shown };
}

/** How far a word's row of a matrix moved. */
export function rowMove(before, after, word, dim) {
  return Math.hypot(...after.subarray(word * dim, (word + 1) * dim).map((value, unit) => value - before[word * dim + unit]));
}
