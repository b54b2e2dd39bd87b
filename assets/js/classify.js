// One prediction: the class, the probabilities, and the reasons.

import { className, shadedText, shadingLegend } from "./classify-shading.js";
import { el, percent, signed } from "./dom.js";
import { t } from "./language.js";
import { withTips } from "./tooltip.js";

const SHOWN_CLASSES = 5, SHOWN_WORDS = 6;

const method = ({ attribution }) => ({
  exact: t("Each n-gram's weight is shared among its characters, so the sum is exact."),
  shapley: t("Each n-gram's Shapley value is shared among its characters. Absent n-grams count toward the base."),
  occlusion: t("Each word is shaded by what the score loses without it. The base is whatever that leaves unexplained."),
})[attribution];

/** The words that push hardest, each with the sum of its characters. */
function strongestWords({ characters, contributions }) {
  const words = [{ word: "", push: 0 }];
  characters.forEach((character, at) => {
    if (/\s/.test(character)) return words.push({ word: "", push: 0 });
    words.at(-1).word += character;
    words.at(-1).push += contributions[at];
  });
  return words.filter(({ word }) => word).sort((a, b) => Math.abs(b.push) - Math.abs(a.push)).slice(0, SHOWN_WORDS);
}

function arithmetic(prediction) {
  const { base, score, toward, against } = prediction;
  const values = { toward: className(prediction, toward), against: className(prediction, against) };
  return el("details", { class: "arithmetic" },
    el("summary", {}, t("base {base} and characters {sum} make the score {score}", { base: signed(base, 2), sum: signed(score - base, 2), score: signed(score, 2) })),
    el("p", { class: "note" }, t("The score is the natural logarithm of the odds of {toward} against {against}.", values), " ", method(prediction)));
}

export function mount(root) {
  root.classList.add("card");
  withTips(root);
  return (prediction) => {
    const { label, probabilities, toward, against, calibrated, characters } = prediction;
    if (!characters.join("").trim()) return root.replaceChildren(el("p", { class: "note" }, t("The result appears here as you type.")));
    const side = (name) => (name === toward ? "for" : name === against ? "against" : "");
    const bar = ([name, chance]) => el("li", { class: side(name) },
      el("span", {}, className(prediction, name)), el("i", { style: `--p:${chance}` }), el("b", {}, percent(chance)));
    root.replaceChildren(
      el("div", { class: "classify-headline" },
        el("strong", { class: `classify-label ${side(label)}`, "aria-live": "polite" }, className(prediction, label)),
        el("div", {},
          el("ul", { class: "bars" }, Object.entries(probabilities).sort((a, b) => b[1] - a[1]).slice(0, SHOWN_CLASSES).map(bar)),
          el("p", { class: "note" }, calibrated ? t("Calibrated on held-out texts") : t("not calibrated")))),
      shadedText(prediction),
      el("div", { class: "words" }, strongestWords(prediction).map(({ word, push }) =>
        el("span", { class: push < 0 ? "against" : "for" }, el("span", {}, word.slice(0, 30)), " ", el("b", {}, signed(push, 2))))),
      shadingLegend(prediction),
      arithmetic(prediction));
  };
}
