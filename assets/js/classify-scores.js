// A run's scores and its confusion matrix. A cell opens its texts.

import { el, figures, percent } from "./dom.js";
import { t } from "./language.js";

export function mount(root, { trigger }) {
  root.classList.add("card");
  return ({ accuracy, f1, examples, total, classes, confusion, cell, texts }) => {
    const refocus = root.contains(document.activeElement);
    const nameAt = (place) => classes.find((each) => each.place === place)?.label;
    const square = (truth, guess, count) => el("td", {}, el("button", {
      class: truth === guess ? "for" : "against", style: `--p:${count / Math.max(truth.examples, 1)}`,
      "aria-pressed": String(truth.place === cell.true && guess.place === cell.chosen),
      "aria-label": t("{truth}, predicted as {guess}: {count}", { truth: truth.label, guess: guess.label, count }),
      onclick: () => trigger("select", { true: truth.place, chosen: guess.place }),
    }, count.toLocaleString("en")));
    const matrix = el("table", { class: "confusion" },
      el("thead", {}, el("tr", {}, el("th", {}, t("True ↓ Predicted →")), classes.map(({ label }) => el("th", {}, label)),
        [t("Precision"), t("Recall"), "F1"].map((title) => el("th", { class: "score" }, title)))),
      el("tbody", {}, classes.map((truth, row) => el("tr", {},
        el("th", {}, truth.label), classes.map((guess, column) => square(truth, guess, confusion[row][column])),
        [truth.precision, truth.recall, truth.f1].map((share) => el("td", { class: "score" }, percent(share, 0)))))));
    const heading = t("{truth}, predicted as {guess}: {count}", { truth: nameAt(cell.true), guess: nameAt(cell.chosen), count: cell.count });
    root.replaceChildren(
      figures([[t("Accuracy"), percent(accuracy)], [t("Mean F1"), percent(f1)],
        [t("Scored while held out"), `${examples.toLocaleString("en")} / ${total.toLocaleString("en")}`]]),
      el("div", { class: "classify-halves" },
        el("div", {}, el("div", { class: "scrolls" }, matrix), el("p", { class: "note" }, t("The diagonal is right. Click a cell to read its texts."))),
        el("div", {}, el("h3", {}, heading), el("ol", { class: "texts", tabindex: 0, "aria-label": heading }, texts.map(([text, chance]) =>
          el("li", {}, el("span", {}, text), el("small", {}, percent(chance, 0))))))));
    if (refocus) root.querySelector('[aria-pressed="true"]')?.focus();
  };
}
