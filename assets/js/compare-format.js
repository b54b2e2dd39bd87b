// How a comparison's figures and verdicts are written.

import { el, signed } from "./dom.js";
import { t } from "./language.js";

const UNITS = { share: [100, 2], percent: [1, 1], plain: [1, 3] }; // The factor and the digits.

export const LEAST_DIFFERING = 6; // As in nlp/compare/bootstrap.py.

export const count = (number) => number.toLocaleString("en");

export function score(value, unit) {
  const [factor, digits] = UNITS[unit];
  return (factor * value).toFixed(digits).replace("-", "−") + (unit === "plain" ? "" : "%");
}

export function change(value, unit) {
  const [factor, digits] = UNITS[unit];
  return value ? signed(factor * value, digits) : "0";
}

export const range = ({ interval: [low, high], unit }) =>
  t("{low} to {high}", { low: change(low, unit), high: change(high, unit) });

/** The class that colours a verdict. */
export const tone = (verdict) => (verdict === "cannot tell" ? "unsure" : verdict);

export const symbol = (verdict) => ({ better: "▲", worse: "▼" })[verdict] ?? "≈";

export function verdictTag({ verdict, differing }) {
  if (!differing) return el("span", { class: "verdict-tag unsure" }, `= ${t("the same")}`);
  const words = { better: t("better"), worse: t("worse") }[verdict] ?? t("cannot tell");
  return el("span", { class: `verdict-tag ${tone(verdict)}` }, `${symbol(verdict)} ${words}`);
}

export const badge = (side) => el("b", { class: `side side-${side.toLowerCase()}` }, side);

export function amount(number, unit) {
  const values = { count: count(number) };
  if (number === 1) return { lines: t("1 line"), questions: t("1 question") }[unit] ?? t("1 example");
  const words = { lines: t("{count} lines", values), questions: t("{count} questions", values) };
  return words[unit] ?? t("{count} examples", values);
}

export const section = (title, note, ...children) =>
  el("section", { class: "card" }, el("h3", {}, title), Boolean(note) && el("p", { class: "note" }, note), ...children);
