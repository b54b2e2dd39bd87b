// The current example in words and numbers: its sentence, what the step did, and the figures behind it.

import { el, signed } from "./dom.js";
import { t } from "./language.js";
import { INPUT, NOISE, TARGET, fixed } from "./vectors-canvas.js";
import { rowMove } from "./vectors-network.js";

const AROUND = 8; // Words shown on each side, in a long sentence.
const ROWS = 6;

const having = (frame, bit) => [...frame.roles.keys()].filter((word) => frame.roles[word] & bit);

/** The sentence with its window, or the pair. */
export function sentence({ words, tokens, inputsPerPair }, { settings }, { frame }) {
  const start = frame.place ? tokens.lastIndexOf(-1, frame.place) + 1 : 0, end = tokens.indexOf(-1, frame.place);
  const chip = (word, role) => el("span", { class: `token ${role}`, "data-word": word }, words[word]);
  if (inputsPerPair) {
    const [inputs, targets] = [having(frame, INPUT), having(frame, TARGET)];
    const arrow = el("span", { class: "arrow" }, "→");
    return [el("span", { class: "window" }, inputs.map((word) => chip(word, "input")), arrow, targets.map((word) => chip(word, "target")))];
  }
  const [centre, around] = settings.method === "cbow" ? ["target", "input"] : ["input", "target"];
  const span = (from, to, roleOf) => tokens.slice(from, Math.max(from, to)).map((word, at) => chip(word, roleOf(from + at)));
  const from = Math.max(start, frame.place - settings.window), to = Math.min(end, frame.place + settings.window + 1);
  return [
    ...span(Math.max(start, frame.place - AROUND), from, () => ""),
    el("span", { class: "window" }, span(from, to, (at) => (at === frame.place ? centre : around))),
    ...span(to, Math.min(end, frame.place + AROUND + 1), () => ""),
  ];
}

/** One sentence on what is on screen. `shown` writes a prediction as the network panel does. */
export function story({ words }, { settings }, { frame, weights, updated, fed, ended }, shown) {
  const listed = (chosen, { predicted }) => chosen.slice(0, 4).map((word) => `${words[word]} ${shown(predicted[word])}`).join(", ");
  if (fed) {
    const best = [...words.keys()].sort((a, b) => fed.predicted[b] - fed.predicted[a]);
    return t("Near {word} the network expects: {guesses}.", { word: words[fed.word], guesses: listed(best, fed) });
  }
  if (ended) return t("Similar words have found each other. Press Play to see how, or point at a word.");
  if (updated) {
    const moved = (side) => words.filter((_, word) => rowMove(frame[side], weights[side], word, settings.dim)).length;
    const values = { inputs: moved("inputs"), outputs: moved("outputs"), rate: fixed(frame.rate, 3) };
    return t("Update, at learning rate {rate}. Rows that moved: {inputs} input, {outputs} output.", values);
  }
  const inputs = having(frame, INPUT).map((word) => words[word]).join(" + ");
  const values = { inputs, guesses: listed(having(frame, TARGET), frame), loss: fixed(frame.loss, 3) };
  return t("Forward: {inputs} → {guesses}. Loss {loss}.", values);
}

/** After a forward pass, the errors. After an update, the rows that moved most. */
export function numbers({ words }, { settings }, { frame, weights, updated }, shown) {
  const { dim } = settings;
  const row = (word, heading, cells, kind = "") =>
    el("tr", { class: kind, "data-word": word }, el("th", { scope: "row" }, heading), cells.map((cell) => el("td", {}, cell)));
  const table = (head, rows) => el("table", {}, el("thead", {}, el("tr", {}, head.map((name) => el("th", {}, name)))), el("tbody", {}, rows));
  const vector = (matrix, word) => Array.from(matrix.subarray(word * dim, (word + 1) * dim));
  const units = Array.from({ length: dim }, (_, unit) => String(unit + 1));

  if (!updated) {
    const roleOf = (word) => (frame.roles[word] & TARGET ? t("target") : frame.roles[word] & NOISE ? t("noise word") : "");
    const worst = [...words.keys()].filter((word) => frame.errors[word]).sort((a, b) => Math.abs(frame.errors[b]) - Math.abs(frame.errors[a]));
    const errors = worst.slice(0, ROWS).map((word) => row(word, words[word], [roleOf(word), shown(frame.predicted[word]), signed(frame.errors[word], 3)]));
    const inputs = having(frame, INPUT).map((word) => row(word, words[word], vector(frame.inputs, word).map((value) => fixed(value, 3))));
    const hidden = row(null, t("Hidden (their mean)"), Array.from(frame.hidden, (value) => fixed(value, 3)), "total");
    return [
      table([t("Input vectors"), ...units], [...inputs, hidden]),
      table([t("Largest errors"), "", t("Prediction"), t("Error")], errors),
    ];
  }
  return [["inputs", t("Input vectors")], ["outputs", t("Output vectors")]].map(([side, title]) => {
    const move = (word) => rowMove(frame[side], weights[side], word, dim);
    const moved = [...words.keys()].filter(move).sort((a, b) => move(b) - move(a)).slice(0, ROWS);
    const rows = moved.map((word) => {
      const before = vector(frame[side], word);
      const cell = (value, unit) => el("span", {}, fixed(value, 3), el("small", {}, signed(value - before[unit], 3)));
      return row(word, words[word], vector(weights[side], word).map(cell), "moved");
    });
    const still = el("tr", {}, el("td", { colspan: dim + 1 }, t("None moved: the output vectors that steer them are still zero.")));
    return table([title, ...units], rows.length ? rows : [still]);
  });
}
