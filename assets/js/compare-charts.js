// Two small charts. They are placed in percentages, so they fit any width, and a saved report needs no library.

import { change, range, tone } from "./compare-format.js";
import { el, svg } from "./dom.js";

/** Where an interval lies on a line from -reach to reach, with "no difference" in the middle. */
export function intervalBar(estimate, reach, withRange = true) {
  const place = (value) => 50 + 47 * Math.max(-1, Math.min(1, value / (reach || 1)));
  const [low, high] = estimate.interval.map(place);
  const tip = `${change(estimate.difference, estimate.unit)} (${range(estimate)})`;
  return el("span", { class: `interval ${tone(estimate.verdict)}`, "data-tip": tip, role: "img", "aria-label": tip },
    withRange && el("i", { style: `left:${low}%;width:${high - low}%` }),
    el("b", { style: `left:${place(estimate.difference)}%` }));
}

export const reachOf = (estimates) => Math.max(...estimates.flatMap(({ interval }) => interval.map(Math.abs)));

/** Round numbers that cover the range, about `wanted` of them. */
function ticks(values, wanted, whole) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  if (low === high) [low, high] = [low - (whole ? 1 : Math.abs(low) / 50 || 1), high + (whole ? 1 : Math.abs(high) / 50 || 1)];
  const rough = Math.max((high - low) / wanted, whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

/**
 * Each series is { kind, points: [{ x, y, tip, low, high }], dots }, and its kind is a class that colours it.
 * Each axis is { title, format, whole, ticks }.
 */
export function lineChart(series, x, y) {
  const points = series.flatMap((each) => each.points);
  const across = x.ticks ?? ticks(points.map((point) => point.x), 5, x.whole);
  const up = y.ticks ?? ticks(points.flatMap((point) => [point.y, point.low ?? point.y, point.high ?? point.y]), 4);
  const share = (value, marks) => (100 * (value - marks[0])) / (marks.at(-1) - marks[0]);
  const lines = series.map(({ kind, points }) =>
    svg("polyline", { class: kind, points: points.map((p) => `${share(p.x, across)},${100 - share(p.y, up)}`).join(" ") }));
  const marks = series.flatMap(({ kind, points, dots }) => points.filter((point) => point.tip).flatMap((point) => {
    const left = `left:${share(point.x, across)}%`;
    const extent = `bottom:${share(point.low, up)}%;top:${100 - share(point.high, up)}%`;
    return [
      "low" in point && el("i", { class: `whisker ${kind}`, style: `${left};${extent}` }),
      el("i", { class: `dot ${kind}${dots ? "" : " quiet"}`, style: `${left};bottom:${share(point.y, up)}%`, "data-tip": point.tip }),
    ];
  }));
  return el("figure", { class: "chart" },
    el("figcaption", {}, y.title),
    el("div", { class: "area" },
      up.map((value) => el("span", { class: "rule", style: `bottom:${share(value, up)}%` }, el("span", {}, y.format(value)))),
      across.map((value) => el("span", { class: "mark", style: `left:${share(value, across)}%` }, x.format(value))),
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, ...lines),
      marks),
    el("p", {}, x.title));
}
