// What only word vectors have: the words whose neighbours changed most, and both maps on one pair of axes.

import { badge, count, section } from "./compare-format.js";
import { wordRows } from "./compare-views.js";
import { el, legend, percent } from "./dom.js";
import { t } from "./language.js";

const FIRST_LISTED = 5;

function maps({ words, kept, ...points }, names) {
  // Only directions carry over between models, so both clouds are drawn at one size.
  for (const side of ["a", "b"]) {
    const size = Math.hypot(...points[side].flat()) || 1;
    points[side] = points[side].map((point) => point.map((value) => value / size));
  }
  const all = [...points.a, ...points.b];
  const scale = (axis) => {
    const [low, high] = [Math.min, Math.max].map((extreme) => extreme(...all.map((point) => point[axis])));
    return (point) => 7 + (86 * (point[axis] - low)) / (high - low || 1);
  };
  const [x, y] = [scale(0), scale(1)];
  // A word is named only if it has room on both maps, so that the same words can be found on each.
  const named = [];
  const room = innerWidth < 600 ? 11 : 7;
  const crowds = (i, j) => [points.a, points.b].some((map) => Math.abs(x(map[i]) - x(map[j])) < room && Math.abs(y(map[i]) - y(map[j])) < room / 1.8);
  words.forEach((_, i) => named.some((j) => crowds(i, j)) || named.push(i));
  const map = (side, name) => el("figure", {},
    el("figcaption", { class: "model-name" }, badge(side), name),
    el("div", { class: "word-map", lang: "ko" }, points[side.toLowerCase()].map((point, i) =>
      el("i", {
        class: named.includes(i) && "named", "data-word": i, style: `left:${x(point)}%;bottom:${y(point)}%;--lost:${1 - kept[i]}`,
        "data-tip": t("{word}: keeps {share} of its neighbours", { word: words[i], share: percent(kept[i], 0) }),
      }, el("span", {}, words[i])))));
  const both = el("div", { class: "halves" }, map("A", names[0]), map("B", names[1]));
  both.addEventListener("mouseover", ({ target }) => {
    const word = target.closest("[data-word]")?.dataset.word;
    for (const dot of both.querySelectorAll("[data-word]")) dot.classList.toggle("lit", dot.dataset.word === word);
  });
  return both;
}

export function wordSections({ a, b, extras: { vocabulary, neighbours_kept: kept, changed, map } }, open) {
  const items = changed.map((each) => {
    const word = open ? el("button", { onclick: () => open({ text: each.word }) }, each.word) : each.word;
    return el("div", { class: "changed-word" },
      el("p", {}, el("strong", { lang: "ko" }, word), el("small", {}, t("keeps {share}", { share: percent(each.kept, 0) }))),
      el("div", {}, wordRows([each.a, each.b]).map((row, side) => el("div", { class: "answer" }, badge("AB"[side]), row))));
  });
  const sizes = Object.fromEntries(Object.entries(vocabulary).map(([name, size]) => [name, count(size)]));
  return [
    section(t("Words whose neighbours changed most"),
      t("A knows {a} words and B {b}; they share {shared}. The {watched} most frequent keep {kept} of their nearest neighbours.", { ...sizes, kept: percent(kept, 0) }),
      items.slice(0, FIRST_LISTED),
      items.length > FIRST_LISTED && el("details", {}, el("summary", { class: "chip" }, t("Show more")), items.slice(FIRST_LISTED))),
    section(t("Both maps, aligned"), t("B is turned to fit A, and both are drawn on the same two axes. Point at a word to find it on both."),
      maps(map, [a.name, b.name]),
      legend([[el("span", { class: "scale lost" }, "0", el("i"), "100%"), t("share of its neighbours that changed")]])),
  ];
}
