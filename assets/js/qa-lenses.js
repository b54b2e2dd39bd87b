// The passage with ranges marked on it, and the lenses that need nothing more from the server.

import { el, legend, percent } from "./dom.js";
import { t } from "./language.js";

export const caption = (text) => el("p", { class: "note" }, text);

export const scale = (most = "100%", kind = "") => el("span", { class: `scale ${kind}` }, "0", el("i"), most);

/**
 * The passage from `from` to `to`, cut at the edges of `ranges`, which may overlap.
 * `wrap(text, ranges)` makes the element for a piece that lies in some of them.
 */
export function marked(letters, ranges, wrap, [from, to] = [0, letters.length]) {
  const edges = [...new Set([from, to, ...ranges.flatMap(({ start, end }) => [start, end])])];
  const cuts = edges.filter((edge) => edge >= from && edge <= to).sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, i) => {
    const text = letters.slice(cuts[i], end).join("");
    const inside = ranges.filter((range) => range.start <= cuts[i] && cuts[i] < range.end);
    return inside.length ? wrap(text, inside) : text;
  });
  const [before, after] = [letters.slice(0, from), letters.slice(to)].map((rest) => rest.join("").trim() && " … ");
  return el("div", { class: "qa-passage", lang: "ko" }, before, pieces, after);
}

export function answerLens({ letters, answers }) {
  const ranges = answers.slice(0, 4).map((answer, rank) => ({ ...answer, rank }));
  return marked(letters, ranges, (text, inside) => {
    const [{ rank, confidence, text: whole }] = inside;
    const attributes = { "data-rank": inside.map((each) => each.rank).join(" "), "data-tip": `${whole}: ${percent(confidence)}` };
    return rank ? el("span", attributes, text) : el("mark", { ...attributes, class: "best" }, text);
  });
}

export function edgesLens({ letters, tokens, startChances, endChances, answers }) {
  const ranges = [...new Set([...Object.keys(startChances), ...Object.keys(endChances)])].map((i) => ({
    start: tokens.starts[i],
    end: tokens.ends[i],
    opens: startChances[i] ?? 0,
    closes: endChances[i] ?? 0,
  }));
  const passage = marked(letters, ranges, (text, inside) => {
    const [opens, closes] = ["opens", "closes"].map((side) => inside.reduce((sum, range) => sum + range[side], 0));
    const tip = t("Starts here: {start}\nEnds here: {end}", { start: percent(opens), end: percent(closes) });
    const kind = inside[0].start === answers[0].start ? "qa-edge best" : "qa-edge";
    return el("span", { class: kind, style: `--opens:${opens ** 0.5};--closes:${closes ** 0.5}`, "data-tip": tip }, text);
  });
  passage.classList.add("roomy");
  return [
    caption(t("The reader does not write an answer. It points at the token where one starts and the token where it ends.")),
    passage,
    legend([
      [el("span", { class: "swatch for" }), t("above: chance of starting here")],
      [el("span", { class: "swatch against" }), t("below: chance of ending here")],
      ["", t("Heights follow the square root, so that small chances show.")],
    ]),
  ];
}

export function tokensLens({ tokens, questionTokens, windows, answers: [best] }) {
  const inAnswer = (i) => tokens.ends[i] > best.start && tokens.starts[i] < best.end;
  const first = Math.max(tokens.starts.findIndex((_, i) => inAnswer(i)), 0);
  const count = tokens.labels.length;
  const chip = (label, kind = "") => {
    const [, form, tag] = label.match(/^(.+)\/([A-Z_]+)$/s) ?? [label, label];
    return el("span", { class: `qa-token ${kind}` }, form.replace(/[\u11a8-\u11c2]/g, (jamo) => LONE[jamo] ?? jamo), tag && el("small", {}, tag));
  };
  const sheet = el("div", { class: "qa-passage qa-tokens", lang: "ko" });
  const bars = windows.map(([low, high], n) =>
    el("button", {
      style: `left:${(100 * low) / count}%;width:${(100 * (high - low)) / count}%;top:${(n % 2) * 26}px`,
      "data-tip": t("Window {n}: tokens {low} to {high}", { n: n + 1, low: low + 1, high }),
      onclick: () => open(n),
    }, String(n + 1)),
  );

  function open(n) {
    const [low, high] = windows[n];
    const shared = (i) => i < windows[n - 1]?.[1] || i >= windows[n + 1]?.[0];
    bars.forEach((bar, i) => (bar.ariaPressed = String(i === n)));
    sheet.replaceChildren(
      ...tokens.labels.slice(low, high).map((label, i) => chip(label, inAnswer(low + i) ? "best" : shared(low + i) ? "shared" : "")),
    );
  }

  open(windows.findLastIndex(([low]) => low <= first));
  const sample = (kind) => el("span", { class: `qa-token ${kind}` }, "가");
  const many = windows.length > 1;
  return [
    caption(
      many
        ? t("The passage is {count} tokens, so it is read in {windows} overlapping windows. Choose one.", { count, windows: windows.length })
        : t("The passage is {count} tokens, which fit in one window with the question.", { count }),
    ),
    many && el("div", { class: "qa-windows" }, bars, el("i", { style: `left:${(100 * first) / count}%`, "data-tip": t("Answer") })),
    el("div", { class: "qa-tokens", lang: "ko" }, questionTokens.map((label) => chip(label, "asked"))),
    sheet,
    legend([[sample("asked"), t("Question")], [sample("best"), t("Answer")], ...(many ? [[sample("shared"), t("also in the next or previous window")]] : [])]),
    tokens.labels[0].includes("/") && caption(t("Kiwi's tags: N noun, V verb or adjective, J particle, E ending, M modifier, X affix, S number, sign or foreign word.")),
  ];
}

// Kiwi writes an ending such as ㄴ as a final jamo, which fonts draw onto the letter before it.
const LONE = { "\u11ab": "ㄴ", "\u11af": "ㄹ", "\u11b7": "ㅁ", "\u11b8": "ㅂ", "\u11ba": "ㅅ", "\u11bb": "ㅆ" };
