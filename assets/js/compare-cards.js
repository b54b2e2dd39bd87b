// The card of one model, or of two side by side with the rows that differ marked.

import { lineChart } from "./compare-charts.js";
import { badge, count } from "./compare-format.js";
import { el, legend } from "./dom.js";
import { t } from "./language.js";
import { withTips } from "./tooltip.js";

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e6 ? 2 : 1)} MB`;

const written = (value) =>
  typeof value !== "number" ? (value ?? "–") : Number.isInteger(value) ? count(value) : String(Number(value.toPrecision(4)));

function table(cards) {
  const facts = (card) => ({ [t("Task")]: card.task, [t("On disk")]: megabytes(card.bytes), [t("Parameters")]: card.parameters });
  const groups = [["", cards.map(facts)], ...[[t("Scores"), "scores"], [t("Sizes"), "sizes"], [t("Training settings"), "training"]]
    .map(([title, key]) => [title, cards.map((card) => card[key])])];
  const rows = groups.flatMap(([title, values]) => {
    const names = [...new Set(values.flatMap(Object.keys))];
    const lines = names.map((name) => {
      const cells = values.map((each) => written(Object.hasOwn(each, name) ? each[name] : null));
      return el("tr", { class: new Set(cells).size > 1 && "differs" },
        el("th", {}, name.replaceAll("_", " ")), cells.map((cell) => el("td", {}, cell)));
    });
    return title && names.length ? [el("tr", { class: "heading" }, el("th", { colspan: cards.length + 1 }, title)), ...lines] : lines;
  });
  const names = cards.map((card, side) => el("th", {}, cards.length > 1 && badge("AB"[side]), " ", card.name));
  return el("table", { class: "facts" }, el("thead", {}, el("tr", {}, el("td", {}, cards.length > 1 && el("span", { class: "differs" }, t("Shaded rows differ"))), names)), el("tbody", {}, rows));
}

export function curves(cards) {
  const seriesOf = (name, dots) => cards.flatMap((card, side) => {
    const kind = side || cards.length === 1 ? "side-b" : "side-a";
    const points = Object.hasOwn(card.curves, name) ? card.curves[name] : [];
    const tip = (x, y) => `${card.name}\n${t("Step {step}", { step: count(x) })}: ${written(y)}`;
    return points.length ? [{ kind, dots: dots || points.length < 2, points: points.map(([x, y]) => ({ x, y, tip: tip(x, y) })) }] : [];
  });
  const chart = (title, series) => series.length > 0 &&
    lineChart(series, { title: t("Step"), format: count, whole: true }, { title, format: written });
  const others = [...new Set(cards.flatMap((card) => Object.keys(card.curves)))].filter((name) => !/^(train_)?loss$/.test(name));
  const charts = [
    chart(t("Loss: training as a line, validation as dots"),
      [...seriesOf("train_loss", false), ...seriesOf("loss", true).map((series) => ({ ...series, kind: `${series.kind} loose` }))]),
    ...others.slice(0, 3).map((name) => chart(t("Validation: {name}", { name: name.replaceAll("_", " ") }), seriesOf(name, true))),
  ].filter(Boolean);
  if (!charts.length) return el("p", { class: "note" }, t("There is no training log to draw."));
  return el("div", {}, charts, cards.length > 1 && legend(cards.map((card, side) =>
    [badge("AB"[side]), Object.keys(card.curves).length ? card.name : t("There is no training log to draw.")])));
}

export const modelCards = (cards) => el("div", { class: "halves model-cards" }, table(cards), curves(cards));

export function mount(root) {
  root.classList.add("compared");
  withTips(root);
  return ({ cards }) => root.replaceChildren(cards.length > 1 ? el("section", { class: "card" }, modelCards(cards)) : modelCards(cards));
}
