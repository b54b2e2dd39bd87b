// Exact match and F1 against an answer that the visitor types, with the working. Python computes them.

import { el, percent } from "./dom.js";
import { t } from "./language.js";
import { diagnosed } from "./qa-diagnosis.js";
import { answerLens, caption } from "./qa-lenses.js";

export function scoreLens(server) {
  const box = el("input", { type: "text", id: "qa-right", lang: "ko", autocomplete: "off", oninput: update });
  const working = el("div", { class: "qa-working" });
  const why = el("div", { class: "qa-diagnosis" });
  let shown, latest = 0;

  async function update() {
    const [turn, right, { question, passage, model, answers }] = [++latest, box.value, shown];
    const call = async (name, request) => {
      const reply = await server[name](request).catch(() => null);
      return turn === latest && typeof reply === "string" && JSON.parse(reply);
    };
    why.classList.add("stale");
    if (!right.trim()) {
      why.replaceChildren();
      return working.replaceChildren(caption(t("Type it to see the score by KorQuAD's rules, and what went wrong.")));
    }
    const score = await call("score", { predicted: answers[0].text, right });
    if (!score) return;
    if (score.error) return working.replaceChildren(Object.assign(el("p", { class: "problem" }), { innerHTML: score.error })); // Escaped by the server.
    working.replaceChildren(...worked(score));
    const diagnosis = await call("diagnosis", { question, passage, model: model ?? "", right });
    if (!diagnosis || diagnosis.error) return;
    why.replaceChildren(...diagnosed(shown, diagnosis));
    why.classList.remove("stale");
  }

  return (reading) => {
    if (shown?.question !== reading.question) box.value = "";
    shown = reading;
    update();
    return [el("label", { class: "qa-right" }, t("The right answer"), box), working, why, answerLens(reading)];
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
