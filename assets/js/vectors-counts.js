// GloVe's co-occurrence matrix beside the counts that its vectors give back.

import { t } from "./language.js";
import { INPUT, fixed, font, pointable, surface, write } from "./vectors-canvas.js";

const TOP = 22, GAP = 14;

export function countsPanel({ words, counted }, run, onWord) {
  const { canvas, begin } = surface(t("Counts, real and rebuilt"));
  const counts = run.counts.flat(), size = counted.length, most = Math.max(...counts);
  const labels = (width) => (width > 30 * size ? 62 : 0); // Only where a row is tall enough to name.
  const cellFor = (width) => Math.min(22, Math.floor((width - labels(width) - GAP) / 2 / size));
  let cell, starts, fitted;

  function draw({ frame, weights, word: pointed }) {
    const { pen, width, colours } = begin((width) => TOP + cellFor(width) * size + 2);
    cell = cellFor(width);
    const side = cell * size, margin = Math.floor((width + labels(width) - 2 * side - GAP) / 2);
    starts = [margin, margin + side + GAP];
    fitted = weights.fitted;
    const lit = pointed === null ? counted.findIndex((word) => frame.roles[word] & INPUT) : counted.indexOf(pointed);
    [[counts, t("Counted in the text")], [fitted, t("Rebuilt from the vectors")]].forEach(([values, title], index) => {
      pen.font = font(13, 600);
      write(pen, title, starts[index], 9, colours.soft, "left", side);
      values.forEach((value, at) => {
        const row = Math.floor(at / size), column = at % size;
        pen.fillStyle = colours.shade(counts[at] ? Math.log1p(value) / Math.log1p(most) : 0);
        pen.fillRect(starts[index] + column * cell, TOP + row * cell, cell - (cell > 8), cell - (cell > 8));
      });
      Object.assign(pen, { strokeStyle: pointed === null ? colours.ink : colours.changed, lineWidth: 1.5 });
      if (lit >= 0) pen.strokeRect(starts[index], TOP + lit * cell - 0.5, side, cell);
    });
    if (!labels(width)) return;
    counted.forEach((word, row) => {
      pen.font = font(Math.min(13, cell), row === lit ? 700 : 500);
      write(pen, words[word], margin - 5, TOP + (row + 0.5) * cell, row === lit ? colours.ink : colours.soft, "right", 56);
    });
  }

  function under(x, y) {
    const row = Math.floor((y - TOP) / cell), column = Math.floor((x - starts[x < starts[1] ? 0 : 1]) / cell);
    if (!(row >= 0 && row < size)) return null;
    const word = counted[row], at = row * size + column;
    if (column < 0 || column >= size) return { word };
    const numbers = t("counted {count}, rebuilt {fitted}", { count: fixed(counts[at]), fitted: fixed(fitted[at]) });
    return { word, tip: `${words[word]} · ${words[counted[column]]}\n${numbers}` };
  }

  pointable(canvas, under, onWord);
  return { canvas, draw };
}
