// Ways of looking into one reply. Each takes the message and `force(tokens)`, which makes the reply start so.

import { el, legend, percent, signed, svg } from "./dom.js";
import { t } from "./language.js";

const shownPiece = (piece) => (piece === "</s>" ? t("(end)") : piece.trim() || "␣");
const scale = (label) => legend([[el("span", { class: "scale" }, "0", el("i"), "100%"), label]]);
const note = (text) => el("p", { class: "note" }, text);
const sideways = (label, child) => el("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": label }, child);

export function tokensLens({ reply: { steps }, opening }, force) {
  const before = (at) => steps.slice(0, at).map(({ chosen }) => chosen.token);
  const face = ({ piece, probability }) => [el("b", {}, shownPiece(piece)), el("small", {}, percent(probability, probability < 0.01 ? 1 : 0))];
  return [
    note(t("The reply runs along the top. Under each token are its runners-up: click one to force it.")),
    el("div", { class: "steps" }, steps.map(({ chosen, runners_up: others }, at) => el("div", {},
      el("div", { class: `chosen shaded${at === opening.length - 1 ? " forced" : ""}`, style: `--p:${chosen.probability}` }, face(chosen)),
      others.map((other) => el("button", { class: "shaded", style: `--p:${other.probability}`, onclick: () => force([...before(at), other.token]) }, face(other)))))),
    scale(t("probability of the token, given all before it")),
  ];
}

export function attentionLens({ reply: { prompt, steps } }) {
  if (!steps[0].attention) return [note(t("This network has no attention: the whole prompt must fit in one state vector."))];
  const cell = (step, weight, at) => el("td", {
    class: "shaded", style: `--p:${1.6 * weight}`, "data-tip": `${shownPiece(step.chosen.piece)} ← ${shownPiece(prompt[at])}: ${percent(weight)}`,
  }, weight >= 0.2 ? Math.round(100 * weight) : "");
  return [
    note(t("Each row is a token of the reply, and shows which tokens of your turn it looked at.")),
    sideways(t("Attention"), el("table", { class: "heatmap" },
      el("thead", {}, el("tr", {}, el("td"), prompt.map((piece) => el("th", {}, shownPiece(piece))))),
      el("tbody", {}, steps.map((step) => el("tr", {}, el("th", {}, shownPiece(step.chosen.piece)), step.attention.map((weight, at) => cell(step, weight, at))))))),
    legend([[el("span", { class: "scale strong" }, "0", el("i"), "100%"), t("share of the attention")]]),
  ];
}

const COLUMN = 88, ROW = 32, BOX = 72;

export function beamLens({ reply: { tree }, opening }, force) {
  if (!tree.length) return [note(t("No beam was searched for this reply."))];
  const places = [];
  let rows = 0;
  const childrenOf = (parent) => tree.flatMap((node, at) => (node.parent === parent ? [at] : [])).sort((a, b) => tree[b].chosen - tree[a].chosen);
  function place(at, depth) {
    places[at] = { x: depth * COLUMN, y: rows * ROW };
    if (!childrenOf(at).length) rows++;
    for (const child of childrenOf(at)) place(child, depth + 1);
  }
  for (const first of childrenOf(null)) place(first, 0);
  const path = (at) => (at === null ? opening : [...path(tree[at].parent), tree[at].token]);
  const edges = tree.flatMap(({ parent, chosen }, at) => {
    if (parent === null) return [];
    const [from, to] = [places[parent], places[at]], bend = from.x + (BOX + COLUMN) / 2;
    return svg("path", { class: chosen ? "chosen" : "", d: `M${from.x + BOX} ${from.y + 13}H${bend}V${to.y + 13}H${to.x}` });
  });
  const nodes = tree.map(({ piece, chosen, log_probability: log }, at) => el("button", {
    class: chosen ? "chosen" : piece === "</s>" || childrenOf(at).length ? "" : "dropped",
    style: `left:${places[at].x}px;top:${places[at].y}px;width:${BOX}px`,
    "data-tip": `${shownPiece(piece)}\n${t("Probability of the reply up to here: {chance}", { chance: `${Number((100 * Math.exp(log)).toPrecision(2))}%` })}`,
    onclick: () => force(path(at)),
  }, shownPiece(piece)));
  const size = { width: Math.max(...places.map(({ x }) => x)) + BOX, height: rows * ROW };
  return [
    note(t("The likeliest paths that the beam followed. Click a token to take its path.")),
    sideways(t("Beam"), el("div", { class: "tree", style: `width:${size.width}px;height:${size.height}px` }, svg("svg", size, ...edges), nodes)),
    legend([[el("i", { class: "node chosen" }), t("the reply")], [el("i", { class: "node dropped" }), t("dropped from the beam")]]),
  ];
}

export function rankingLens({ reply: { candidates } }, force) {
  if (!candidates.length) return [note(t("Only decoding by mutual information reranks its replies."))];
  return [
    note(t("A reply scores for being likely after your turn, loses for being likely after any turn, and gains a little for length. The figures are logarithms.")),
    sideways(t("Reranking"), el("table", { class: "plain-table ranking" },
      el("thead", {}, el("tr", {}, ["#", t("Reply"), t("After yours"), t("After any"), t("Score")].map((title) => el("th", {}, title)))),
      el("tbody", {}, candidates.map(({ rank, text, tokens, likeliest, after_prompt: given, after_anything: alone, score }) => el("tr", {},
        el("td", {}, rank),
        el("td", {}, el("button", { onclick: () => force(tokens) }, text), likeliest && el("small", {}, t("the likeliest"))),
        [given, alone, score].map((value) => el("td", {}, signed(value)))))))),
  ];
}
