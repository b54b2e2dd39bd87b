// What a table holds: each class's share, lengths and telling words.

import { el, percent } from "./dom.js";
import { t } from "./language.js";
import { withTips } from "./tooltip.js";

export function mount(root) {
  root.classList.add("card");
  withTips(root);
  return ({ name, rows, classCount, classes, warnings }) => {
    const longest = Math.max(1, ...classes.map(({ lengths }) => lengths[4])), largest = Math.max(...classes.map(({ examples }) => examples));
    const stretch = (low, high) => `left:${(100 * low) / longest}%;width:${(100 * (high - low)) / longest}%`;
    const row = ({ label, examples, lengths: [low, first, median, third, high], words }) => el("div", { class: "class-row" },
      el("b", {}, label),
      el("div", { class: "bars", "data-tip": percent(examples / rows) },
        el("i", { style: `--p:${examples / largest}` }), el("small", {}, t("{count} rows", { count: examples.toLocaleString("en") }))),
      el("div", { "data-tip": t("Half have {first} to {third} characters, and nine in ten {low} to {high}.", { low, first, third, high }) },
        el("div", { class: "box" }, el("i", { style: stretch(low, high) }), el("b", { style: stretch(first, third) })),
        el("small", {}, t("usually {median} characters", { median }))),
      el("div", { class: "words" }, words.map(([word, here, elsewhere]) =>
        el("span", { "data-tip": t("In {here} texts of this class and {elsewhere} others", { here, elsewhere }) }, word.slice(0, 30)))));
    root.replaceChildren(
      el("div", { class: "toolbar" },
        el("h3", {}, name || t("An example: messages to an online shop")),
        el("p", { class: "note" }, t("{rows} rows, {classes} classes. Beside each are its telling words.", { rows: rows.toLocaleString("en"), classes: classCount }),
          classCount > classes.length && ` ${t("The largest classes are shown.")}`)),
      ...warnings.map((html) => Object.assign(el("p", { class: "problem" }), { innerHTML: html })), // Escaped by the server.
      ...classes.map(row));
  };
}
