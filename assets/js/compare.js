// The result of a comparison: the verdict, each metric, the slices and the examples that changed.
// The Compare tab and the saved report both draw it with this module.

import { megabytes } from "./compare-cards.js";
import { intervalBar, lineChart, reachOf } from "./compare-charts.js";
import { LEAST_DIFFERING, amount, badge, change, count, range, score, section, symbol, tone, verdictTag } from "./compare-format.js";
import { viewOf } from "./compare-views.js";
import { wordSections } from "./compare-words.js";
import { el, legend, percent } from "./dom.js";
import { t } from "./language.js";
import { withTips } from "./tooltip.js";

const FIRST_SHOWN = 5;

function explanation({ metrics: [main], data, examples_needed: needed }) {
  const values = { amount: amount(main.examples, data.unit) };
  if (main.verdict !== "cannot tell") return t("On {amount}, the difference is more than chance would explain.", values);
  if (!main.differing) return t("They score the same on every one of the {amount}.", values);
  if (main.differing < LEAST_DIFFERING) return t("They differ on too few of the {amount} to judge.", values);
  const more = needed ? t("About {amount} would show a difference of this size.", { amount: amount(needed, data.unit) }) : "";
  return `${t("On {amount}, a difference of this size could be chance.", values)} ${more}`;
}

function remarks({ data, a, b, slices, metrics: [main] }, trigger) {
  const against = slices.slice(1).filter(({ metrics: [each] }) => each.key === main.key && each.verdict === "worse");
  const list = against.map((each) => `${t(each.heading)} ${t(each.label)}`).join(", ");
  const values = { done: count(data.examples), total: count(data.total) };
  return [
    data.examples < data.total && [t("Stopped after {done} of {total}, drawn at random.", values), " ",
      trigger && el("button", { class: "chip resume", onclick: () => trigger("retry") }, t("Continue"))],
    main.verdict !== "worse" && against.length > 0 && t("B does worse in these slices: {list}.", { list }),
    data.skipped > 0 && t("Left out, for a word that A or B lacks: {count}.", { count: count(data.skipped) }),
    !a.training.rounded_to_bits !== !b.training.rounded_to_bits &&
      t("The model marked 2bit is the bundled one with its large matrices rounded to two bits, as a first thing to compare."),
    ...data.warnings,
  ].filter(Boolean).map((remark) => el("p", { class: "note" }, remark));
}

function hero(result, trigger) {
  const { a, b, data, metrics: [main] } = result;
  const title = { better: t("B is better than A"), worse: t("B is worse than A") }[main.verdict] ?? t("Cannot tell which is better");
  const model = (side, { name }, value) =>
    el("div", {}, el("p", { class: "model-name" }, badge(side), name), el("strong", {}, score(value, main.unit)));
  return el("section", { class: `card hero ${tone(main.verdict)}` },
    el("div", { class: "toolbar" },
      el("h2", {}, el("span", { "aria-hidden": "true" }, symbol(main.verdict)), title),
      trigger && el("button", { class: "chip save", onclick: () => trigger("download") }, t("Save the report"))),
    el("p", { class: "because" }, explanation(result)),
    data.trained_on.map((side) => el("p", { class: "problem" },
      t("{side} was trained on a file of this name. If it is the same file, its score is too high: compare on text that it has not seen.", { side }))),
    el("div", { class: "scores" },
      el("div", { class: "pair" }, el("p", { class: "caption" }, `${t(main.label)} · ${t(data.name)}`), model("A", a, main.a), model("B", b, main.b)),
      el("div", { class: "gap-between" },
        el("p", { class: "caption" }, main.unit === "plain" ? "B − A" : t("B − A, in percentage points")),
        el("p", {}, el("strong", {}, change(main.difference, main.unit)), `${t("95% interval")}: ${range(main)}`),
        intervalBar(main, 1.15 * reachOf([main])),
        el("p", { class: "ends" }, el("span", {}, `← ${t("B is worse")}`), el("span", {}, "0"), el("span", {}, `${t("B is better")} →`)))),
    remarks(result, trigger));
}

const estimateCells = (estimate, reach) => [
  el("td", { class: "figure a" }, score(estimate.a, estimate.unit)),
  el("td", { class: "figure b" }, score(estimate.b, estimate.unit)),
  el("td", { class: `figure difference ${tone(estimate.verdict)}` }, change(estimate.difference, estimate.unit)),
  el("td", { class: "figure range" },
    estimate.differing >= LEAST_DIFFERING ? range(estimate) : estimate.differing ? t("too few differ") : "–"),
  el("td", { class: "bar" }, intervalBar(estimate, reach, estimate.differing >= LEAST_DIFFERING)),
  el("td", { class: "word" }, verdictTag(estimate)),
];

const estimateTable = (first, rows) =>
  el("table", { class: "estimates" },
    el("thead", {}, el("tr", {},
      el("th", {}, first), el("th", { class: "figure a" }, badge("A")), el("th", { class: "figure b" }, badge("B")),
      el("th", { class: "figure difference" }, "B − A"), el("th", { class: "figure range" }, t("95% interval")),
      el("td", { class: "bar" }), el("td", { class: "word" }))),
    el("tbody", {}, rows));

function metricsTable(metrics) {
  const reach = ({ unit }) => reachOf(metrics.filter((each) => each.unit === unit));
  return estimateTable("", metrics.map((each) => el("tr", {}, el("th", {}, t(each.label)), estimateCells(each, reach(each)))));
}

function slicesSection({ slices, metrics: [main], data }, choose) {
  const listed = slices.slice(1).filter(({ metrics: [first] }) => first.key === main.key && first.examples < main.examples);
  // A slice in which few examples differ has a wild interval, which must not flatten the other bars.
  const estimates = listed.map(({ metrics: [first] }) => first);
  const telling = estimates.filter(({ differing }) => differing >= LEAST_DIFFERING);
  const reach = Math.max(reachOf(telling), ...estimates.map(({ difference }) => Math.abs(difference)));
  const rows = listed.flatMap((slice, n) => [
    slice.heading !== listed[n - 1]?.heading && el("tr", { class: "heading" }, el("th", { colspan: 7 }, t(slice.heading))),
    el("tr", { class: "slice", onclick: () => choose(slices.indexOf(slice), true) },
      el("th", {}, el("button", {}, t(slice.label)), el("small", {}, amount(slice.metrics[0].examples, data.unit))),
      estimateCells(slice.metrics[0], reach)),
  ]);
  return listed.length > 0 && section(t("Where it changed"),
    t("Choose a slice to see its examples. By chance alone, about one slice in twenty looks different."),
    estimateTable(t(main.label), rows));
}

function exampleList(result, kind, total, keys, open) {
  const list = el("ol");
  const more = el("button", { class: "chip more", onclick: () => extend(4 * FIRST_SHOWN) }, t("Show more"));
  const rest = el("p", { class: "note" }, t("These are the {count} largest changes.", { count: keys.length }));
  function extend(step) {
    list.append(...keys.slice(list.children.length, list.children.length + step).map((key) => {
      const { body, opens } = viewOf(result.task).example(result.examples[key]);
      const button = open && el("button", { class: "open", title: t("Open it in its tab, with B"), "aria-label": t("Open it in its tab, with B") }, "↗");
      // Selecting text to copy it is no click.
      return el("li", open ? { class: "opens", onclick: () => getSelection().isCollapsed && open(opens) } : {}, body, button);
    }));
    more.hidden = list.children.length === keys.length;
    rest.hidden = !more.hidden || keys.length === total;
  }
  extend(FIRST_SHOWN);
  const values = { count: count(total) };
  return el("div", { class: `changes ${kind}` },
    el("h4", {}, `${symbol(kind)} `, kind === "worse" ? t("B broke {count}", values) : t("B fixed {count}", values)),
    list, more, rest);
}

function examplesSection(result, open) {
  const body = el("div");
  const menu = el("select", { class: "chip", "aria-label": t("Slice"), onchange: () => choose(menu.selectedIndex) },
    result.slices.map(({ heading, label }) => el("option", {}, heading ? `${t(heading)}: ${t(label)}` : t(label))));
  const card = el("section", { class: "card examples-changed" },
    el("div", { class: "toolbar" }, el("h3", {}, t("What changed")), menu),
    el("p", { class: "note" }, t("The largest changes come first."), open && ` ${t("Click one to open it in its tab.")}`),
    legend(viewOf(result.task).exampleLegend?.() ?? []), body);
  function choose(number, reveal) {
    const slice = result.slices[(menu.selectedIndex = number)];
    body.replaceChildren(number ? metricsTable(slice.metrics) : "", el("div", { class: "halves" },
      exampleList(result, "worse", slice.broken, slice.most_broken, open),
      exampleList(result, "better", slice.fixed, slice.most_fixed, open)));
    if (reveal) card.scrollIntoView({ behavior: "smooth" });
  }
  choose(0);
  return [card, choose];
}

function calibrationSection({ a, b }) {
  const series = [a, b].map(({ calibration: { stated, happened, counts } }, side) => ({
    kind: `side-${"ab"[side]}`, dots: true,
    points: stated.map((x, i) => ({
      x, y: happened[i],
      tip: `${"AB"[side]}: ${t("said {stated}, was so {happened} of the time ({count} cases)", { stated: percent(x), happened: percent(happened[i]), count: count(counts[i]) })}`,
    })),
  }));
  const axis = (title) => ({ title, ticks: [0, 0.25, 0.5, 0.75, 1], format: (value) => percent(value, 0) });
  const error = ({ calibration }) => t("off by {error} on average", { error: percent(calibration.error, 2) });
  return section(t("Calibration"), t("A model whose probabilities can be trusted follows the diagonal."),
    lineChart([{ kind: "ideal", points: [{ x: 0, y: 0 }, { x: 1, y: 1 }] }, ...series], axis(t("Stated probability")), axis(t("How often it was so"))),
    legend([[badge("A"), error(a)], [badge("B"), error(b)]]));
}

function costsSection({ a, b }) {
  const bars = (title, values, write) => values.every(Boolean) && el("div", { class: "cost" }, el("h4", {}, title), values.map((value, side) =>
    el("p", {}, badge("AB"[side]),
      el("span", {}, el("i", { class: `side-${"ab"[side]}`, style: `width:${(100 * value) / Math.max(...values)}%` })), write(value))));
  const time = (seconds) => (seconds < 1 ? `${Number((1000 * seconds).toPrecision(3))} ms` : `${seconds.toFixed(1)} s`);
  return section(t("Speed and size"), t("Shorter is better. The time is from one pass, so small gaps mean little."),
    bars(t("Time on this data"), [a.seconds, b.seconds], time),
    bars(t("On disk"), [a.bytes, b.bytes], megabytes),
    bars(t("Parameters"), [a.parameters, b.parameters], count));
}

/** `trigger` fires the tab's events. A saved report has none. */
export function resultSections(result, trigger) {
  const open = trigger && ((input) => trigger("select", { context: "", ...input, task: result.task, model: result.b.name }));
  const [examples, choose] = examplesSection(result, open);
  const calibrated = result.a.calibration && result.b.calibration;
  return [
    hero(result, trigger),
    section(t("Every metric"), "", metricsTable(result.metrics)),
    slicesSection(result, choose),
    examples,
    ...(result.extras.map ? wordSections(result, open) : []),
    calibrated ? el("div", { class: "halves" }, calibrationSection(result), costsSection(result)) : costsSection(result),
  ].filter(Boolean);
}

export function mount(root, { trigger }) {
  root.classList.add("compared");
  withTips(root);
  return (result) => root.replaceChildren(...resultSections(result, trigger));
}
