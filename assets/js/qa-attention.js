// Where each word of the question looks in the passage, by layer and head.

import { el, legend, percent } from "./dom.js";
import { t } from "./language.js";
import { caption, marked, scale } from "./qa-lenses.js";

const range = (count) => [...Array(count).keys()];
const sum = (values) => values.reduce((total, value) => total + value, 0);

export function attentionLens() {
  let chosen = {}; // No layer or no head means the mean of them all.

  return ({ letters, tokens, answers: [best] }, { words, window: [low], shape, weights }) => {
    const [layers, heads, , count] = shape;
    const packed = new Uint16Array(Uint8Array.from(atob(weights), (c) => c.charCodeAt(0)).buffer);
    if (chosen.layer >= layers || chosen.head >= heads) chosen = {};
    const ranges = range(count).map((i) => ({ i, start: tokens.starts[low + i], end: tokens.ends[low + i] }));
    const inAnswer = ({ start, end }) => end > best.start && start < best.end;
    const answerTokens = ranges.filter(inAnswer).map(({ i }) => i);

    function attention(word, { layer, head }, over = range(count)) {
      const [ls, hs] = [layer == null ? range(layers) : [layer], head == null ? range(heads) : [head]];
      const rows = ls.flatMap((l) => hs.map((h) => ((l * heads + h) * words.length + word) * count));
      return over.map((i) => sum(rows.map((row) => packed[row + i])) / rows.length / 65535);
    }

    const pieces = [];
    const extent = [ranges[0].start, Math.max(...ranges.map(({ end }) => end))];
    const passage = marked(letters, ranges, (text, inside) => {
      const piece = el("span", { class: inside.some(inAnswer) ? "shaded best" : "shaded" }, text);
      pieces.push([piece, inside]);
      return piece;
    }, extent);
    const wordButtons = words.map((text, i) => {
      const pick = () => paint(i);
      return el("button", { class: "chip", lang: "ko", onmouseenter: pick, onfocus: pick, onclick: pick }, text);
    });
    const [grid, key] = [el("div", { class: "qa-heads", style: `--heads:${heads + 1}` }), el("div")];
    const cells = [];
    const cell = (label, choice) => {
      const button = el("button", { onclick: () => ((chosen = choice), paint(word)) }, label);
      cells.push([button, choice]);
      return button;
    };
    grid.append(cell(t("all"), {}), ...range(heads).map((head) => el("small", {}, String(head + 1))));
    for (const layer of range(layers)) {
      grid.append(cell(String(layer + 1), { layer }), ...range(heads).map((head) => cell("", { layer, head })));
    }

    let word;
    function paint(next) {
      word = next;
      const values = attention(word, chosen);
      const shares = pieces.map(([, inside]) => sum(inside.map(({ i }) => values[i])));
      const most = Math.max(...shares, 1e-4);
      pieces.forEach(([piece], n) => {
        piece.style.setProperty("--p", (1.5 * shares[n]) / most);
        piece.dataset.tip = `${words[word]} → ${piece.textContent}: ${percent(shares[n])}`;
      });
      wordButtons.forEach((button, i) => (button.ariaPressed = String(i === word)));
      for (const [button, { layer, head }] of cells) {
        const share = sum(attention(word, { layer, head }, answerTokens));
        const name = head != null ? t("Layer {layer}, head {head}", { layer: layer + 1, head: head + 1 })
          : layer != null ? t("Layer {layer}", { layer: layer + 1 }) : t("All layers and heads");
        if (head != null) button.style.setProperty("--p", share ** 0.5);
        button.ariaLabel = name;
        button.dataset.tip = `${name}\n${t("{share} on the answer", { share: percent(share) })}`;
        button.ariaPressed = String(layer === chosen.layer && head === chosen.head);
      }
      key.replaceChildren(
        legend([
          [scale(percent(most), "strong"), t("share of the word's attention")],
          ["", sum(values) < 0.995 && t("{share} goes to the passage, and the rest to the question and its markers.", { share: percent(sum(values), 0) })],
        ]),
      );
    }

    const onAnswer = words.map((_, i) => sum(attention(i, chosen, answerTokens)));
    if (words.length) paint(onAnswer.indexOf(Math.max(...onAnswer)));
    return [
      caption(t("Point at a word of the question to see where it looks.")),
      el("div", { class: "qa-words" }, wordButtons),
      el(
        "div",
        { class: "qa-attention" },
        el("div", {}, passage, key),
        el("div", {}, grid, caption(t("Layers down, heads across. The bluer a head, the more it looks at the answer."))),
      ),
    ];
  };
}
