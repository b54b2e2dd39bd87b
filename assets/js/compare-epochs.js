// A run over time: the metric at each epoch against A, and one input through all of them.

import { lineChart } from "./compare-charts.js";
import { badge, change, range, score, section, verdictTag } from "./compare-format.js";
import { viewOf } from "./compare-views.js";
import { el, legend } from "./dom.js";
import { t } from "./language.js";
import { withTips } from "./tooltip.js";

export function epochsSection({ task, names, epochs, context, data }) {
  const { label, unit } = epochs[0].estimate;
  const points = epochs.map(({ epoch, estimate }) => ({
    x: epoch, y: estimate.b, low: estimate.a + estimate.interval[0], high: estimate.a + estimate.interval[1],
    tip: `${t("Epoch {epoch}", { epoch })}: ${score(estimate.b, unit)}\nB − A ${change(estimate.difference, unit)} (${range(estimate)})`,
  }));
  const baseline = epochs.map(({ epoch, estimate }) => ({ x: epoch, y: estimate.a, tip: `A: ${score(estimate.a, unit)}` }));
  const view = viewOf(task);
  const rows = view.rows(epochs.map(({ answer }) => answer), context);
  return section(t("B's run, epoch by epoch"),
    t("Data: {name}. A bar that clears A's line is a real difference.", { name: t(data) }),
    lineChart(
      [{ kind: "side-a", points: baseline }, { kind: "side-b", points, dots: true }],
      { title: t("Epoch"), format: String, whole: true },
      { title: t(label), format: (value) => score(value, unit).replace(/\.?0+%/, "%") }),
    legend([[badge("A"), names[0]], [badge("B"), names[1]]]),
    el("div", { class: "epoch-rows" }, epochs.map(({ epoch, estimate }, n) =>
      el("div", { class: "epoch-row" },
        el("p", {}, el("b", {}, t("Epoch {epoch}", { epoch })), score(estimate.b, unit), verdictTag(estimate)),
        rows[n]))),
    legend(view.legend()));
}

export function mount(root) {
  root.classList.add("compared");
  withTips(root);
  return (data) => root.replaceChildren(data.epochs ? epochsSection(data) : "");
}
