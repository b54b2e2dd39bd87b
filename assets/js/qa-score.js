// Exact match and F1 against an answer that the visitor types, with the working. Python computes them.

import { el, percent } from "./dom.js";
import { t } from "./language.js";
import { answerLens, caption } from "./qa-lenses.js";

export function scoreLens(server) {
  const box = el("input", { type: "text", id: "qa-right", lang: "ko", autocomplete: "off", oninput: update });
  const working = el("div", { class: "qa-working" });
  let predicted, asked, latest = 0;

  async function update() {
    const turn = ++latest;
    if (!box.value.trim()) return working.replaceChildren(caption(t("Type it to see exact match and F1 worked out, by KorQuAD's rules.")));
    const reply = await server.score({ predicted, right: box.value });
    if (turn !== latest || typeof reply !== "string") return;
    const score = JSON.parse(reply);
    if (score.error) working.replaceChildren(Object.assign(el("p", { class: "problem" }), { innerHTML: score.error })); // Escaped by the server.
    else working.replaceChildren(...worked(score));
  }

  return (reading) => {
    if (asked !== reading.question) box.value = "";
    [predicted, asked] = [reading.answers[0].text, reading.question];
    update();
    return [el("label", { class: "qa-right" }, t("The right answer"), box), working, answerLens(reading)];
  };
}

function worked({ predicted, right, shared, precision, recall, f1, exact }) {
  const [ours, theirs] = [predicted, right].map((text) => Array.from(text.replaceAll(" ", "")));
  const tiles = (label, letters, others) => {
    const left = [...others];
    const tile = (letter) => el("span", { class: left.includes(letter) && left.splice(left.indexOf(letter), 1) && "shared" }, letter);
    return el("div", { class: "qa-tiles", lang: "ko" }, el("small", {}, label), letters.map(tile));
  };
  const figure = (label, value, how) => el("div", {}, el("dt", {}, label), el("dd", {}, value), el("small", {}, how));
  return [
    el("div", {}, tiles(t("The reader"), ours, theirs), tiles(t("The right answer"), theirs, ours),
      caption(t("Filled letters are in both. Punctuation, spaces and letter case do not count for F1."))),
    el(
      "dl",
      { class: "figures" },
      figure(t("Exact match"), exact ? "1" : "0", `${predicted} ${exact ? "=" : "≠"} ${right}`),
      figure(t("Precision"), percent(precision), `${shared} ÷ ${ours.length}`),
      figure(t("Recall"), percent(recall), `${shared} ÷ ${theirs.length}`),
      figure("F1", percent(f1), `2 × ${shared} ÷ (${ours.length} + ${theirs.length})`),
    ),
  ];
}
