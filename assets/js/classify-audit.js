// Faults in a table's labels.

import { el, percent } from "./dom.js";
import { t } from "./language.js";

const votes = ({ labels }) => Object.entries(labels).map(([label, count]) => `${label} × ${count}`).join(", ");

const list = (title, { count, first }, remark, ...tools) => el("section", {},
  el("div", { class: "toolbar" }, el("h3", {}, `${title}: ${count.toLocaleString("en")}`), tools),
  count > 0 && el("ol", { class: "texts", tabindex: 0, "aria-label": title }, first.map((each) => el("li", {},
    el("span", {}, each.text), el("small", {}, remark(each), " · ", t("line {lines}", { lines: each.line ?? each.lines.join(", ") }))))));

export const mount = (root, { trigger }) => ({ conflicts, near_duplicates: near, suspects }) =>
  root.replaceChildren(
    list(t("Identical texts with different labels"), conflicts, votes,
      conflicts.count > 0 && el("button", { class: "chip", onclick: () => trigger("download") }, t("Download a copy corrected by majority vote"))),
    list(t("Groups of near-duplicates"), near, votes),
    list(t("Probable wrong labels"), suspects, ({ label, suggested, probability }) => `${label} → ${suggested} (${percent(probability, 0)})`));
