// One input through both models.

import { badge } from "./compare-format.js";
import { viewOf } from "./compare-views.js";
import { el, legend } from "./dom.js";
import { t } from "./language.js";
import { withTips } from "./tooltip.js";

export function typedSection({ task, names, answers, context }, ...tools) {
  const view = viewOf(task);
  const differences = view.differences(answers);
  const title = differences ? t("Where A and B differ: {count}", { count: differences }) : t("A and B agree");
  return el("section", { class: "card typed" },
    el("div", { class: "toolbar" }, el("h3", {}, title), tools),
    view.rows(answers, context).map((row, side) =>
      el("div", { class: "model-row" }, el("p", { class: "model-name" }, badge("AB"[side]), names[side]), row)),
    differences > 0 && legend(view.legend()));
}

export function mount(root, { trigger }) {
  root.classList.add("compared");
  withTips(root);
  return (data) => {
    const follow = el("button", { class: "chip follow", onclick: () => trigger("submit") },
      t("Follow it through B's {count} epochs", { count: data.epochs }));
    root.replaceChildren(typedSection(data, data.epochs > 1 && follow));
  };
}
