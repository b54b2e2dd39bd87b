// What becomes of the answer without each word of the question, and without each sentence.

import { el, legend, percent } from "./dom.js";
import { t } from "./language.js";
import { caption } from "./qa-lenses.js";

export function omissionsLens({ question, letters, windows, answers: [best] }, { confidence, words, sentences }) {
  const row = (source) => (omission) =>
    el(
      "li",
      { class: omission.changed && "changed" },
      el("span", { class: "qa-left-out", lang: "ko" }, source.slice(omission.start, omission.end).join("")),
      el("i", { style: `--p:${omission.confidence};--before:${confidence}`, "data-tip": `${percent(confidence)} → ${percent(omission.confidence)}` }),
      el("small", {}, percent(omission.confidence, 0)),
      el("b", { lang: "ko" }, omission.changed ? `→ ${omission.answer}` : ""),
    );
  const list = (title, omissions, source) =>
    el(
      "section",
      {},
      el("h3", {}, title),
      omissions.length ? el("ul", {}, omissions.map(row(source))) : caption(t("There is only one, so nothing would be left.")),
    );
  return [
    caption(t("The reader answers again with one part removed. A short bar means that “{answer}” depends on that part.", { answer: best.text })),
    windows.length > 1 && caption(t("Of a long passage, only the window that holds the answer is tried.")),
    el(
      "div",
      { class: "qa-omissions" },
      list(t("Without a word"), words, Array.from(question)),
      list(t("Without a sentence"), sentences, letters),
    ),
    legend([
      [el("span", { class: "swatch for" }), t("confidence left in the same answer")],
      [el("span", { class: "qa-tick" }), t("with nothing removed: {share}", { share: percent(confidence, 0) })],
      [el("span", { class: "swatch against" }), t("another answer wins")],
    ]),
  ];
}
