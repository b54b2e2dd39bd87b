// Why the answer is not the one that the visitor typed: the two places side by side, with the question's words in each.

import { el } from "./dom.js";
import { t } from "./language.js";
import { caption, marked } from "./qa-lenses.js";

export function diagnosed({ letters }, { fault, clues, chosen, right, rank, alone }) {
  if (fault === "none") return [];
  const counts = { chosen: chosen.clues.length, right: right?.clues.length, total: clues.length };
  const verdict = {
    absent: t("The passage does not hold your answer word for word, and the reader can only point at a part of it."),
    edges: t("It found the place, but started or ended the answer elsewhere."),
    "same sentence": t("It found the right sentence, but chose another part of it."),
    "other sentence": t("It answered from another sentence. That one holds {chosen} of the question's {total} content words, and the right one {right}.", counts),
  }[fault];
  const side = (label, kind, { answer: [start, end], sentence, clues: held }) =>
    el("div", { class: kind }, el("small", {}, label),
      marked(letters, [{ start, end }], (text) => el("mark", {}, text), sentence),
      el("div", { class: "qa-tokens", lang: "ko" }, clues.map((clue) => el("span", { class: `qa-token ${held.includes(clue) ? "asked" : "lacking"}` }, clue))));
  return [
    el("h3", {}, t("What went wrong")),
    el("p", { class: "qa-fault" }, verdict),
    right && el("div", { class: "qa-places" }, side(t("The reader"), "chosen", chosen), side(t("The right answer"), "right", right)),
    right && caption([
      t("Words of the question that a sentence lacks are struck out."),
      rank ? t("The right answer was the reader's choice number {rank}.", { rank }) : t("The right answer was not among the reader's candidates."),
      alone && t("Given only the right sentence, it answers “{alone}”.", { alone }),
    ].filter(Boolean).join(" ")),
  ].filter(Boolean);
}
