// A few texts before and after cleaning.

import { el } from "./dom.js";
import { t } from "./language.js";

export const mount = (root) => ({ pairs }) =>
  root.replaceChildren(el("table", { class: "plain-table" },
    el("thead", {}, el("tr", {}, el("th", {}, t("Before")), el("th", {}, t("After")))),
    el("tbody", {}, pairs.map((pair) => el("tr", {}, pair.map((text) => el("td", {}, text)))))));
