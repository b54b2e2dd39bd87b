// "Explore": a question and its answer beside the map.

import { el, legend } from "./dom.js";
import { t } from "./language.js";
import { parsed, share } from "./state.js";
import { fixed, onThemeChange, palette } from "./vectors-canvas.js";
import { FIGURES } from "./vectors-figures.js";
import { wordPlot } from "./vectors-plot.js";

const TYPING_MILLISECONDS = 160;

/** Each kind of question: its name, what it means, and its boxes. A box for `many` words comes last. */
const kinds = () => ({
  neighbours: { name: t("Neighbours"), hint: t("The words used most like yours. Click any word to move to it."), boxes: [t("A word")] },
  atlas: { name: t("Whole map"), hint: t("Frequent words, coloured by region. Search or zoom in for more labels."), boxes: [t("Find a word")] },
  analogy: { name: t("Analogy"), hint: t("Take the step from the first word to the second, and repeat it from the third."), boxes: [t("From"), t("To"), t("Now from")] },
  odd: { name: t("Odd one out"), hint: t("The word furthest from the centre of its group."), boxes: [t("Three words or more")], many: true },
  axis: { name: t("Axis"), hint: t("Words placed between two poles."), boxes: [t("Left"), t("Right"), t("Words to place (or leave empty)")], many: true },
});

function segments(name, choices, chosen, onChoose) {
  return el("div", { class: `segments ${name}`, role: "group" }, choices.map(([value, label]) =>
    el("button", { "aria-pressed": String(value === chosen), "data-value": value, onclick: () => onChoose(value) }, label)));
}

export function mount(root, { server }) {
  const described = new Map(); // The picked model and the visitor's own run.
  const methods = { neighbours: "pca", atlas: "tsne" };
  let model, given, kind = "neighbours", dimensions = 2, typed = {}, shown, inputs, timer, asking, again;
  const plot = wordPlot((word) => (kind === "atlas" ? fill([word]) : visit(word)));
  const [top, form, notice, result, tools, key] = ["toolbar", "question", "notice", "result", "toolbar", "key"].map((name) => el("div", { class: name }));
  const map = el("div", { class: "card map" }, tools, plot.element, key);
  notice.setAttribute("role", "alert");
  root.append(top, el("div", { class: "panes" }, el("div", { class: "card answer" }, form, notice, result), map));

  const examples = () => model.examples[kind === "atlas" ? "neighbours" : kind];
  const boxed = (words) => kinds()[kind].boxes.map((_, at, all) => words.slice(at, at === all.length - 1 ? undefined : at + 1).join(" "));
  const choose = (change) => (value) => { change(value); arrange(); ask(); };
  const visit = choose((word) => { kind = "neighbours"; typed[kind] = [word]; });

  function fill(values) {
    (typed[kind] = values).forEach((value, at) => (inputs[at].value = value));
    ask();
  }

  function arrange() {
    const { boxes, hint } = kinds()[kind];
    const nameOf = (each) => (each.model.startsWith("run:") ? t("Your run") : each.model === "vectors" ? t("Film reviews") : each.model);
    const size = t("{words} words, {dim} dimensions", { words: model.words.toLocaleString("en"), dim: model.dim });
    const sources = [...described].map(([source, each]) => [source, nameOf(each)]);
    const source = [...described].find(([, each]) => each === model)[0];
    top.replaceChildren(
      segments("kinds", Object.entries(kinds()).map(([value, { name }]) => [value, name]), kind, choose((value) => (kind = value))),
      el("div", { class: "source" },
        sources.length > 1 ? segments("sources", sources, source, choose((value) => { model = described.get(value); typed = {}; })) : el("b", {}, nameOf(model)),
        el("span", { class: "note" }, size)));

    typed[kind] ??= boxed(kind === "atlas" ? [] : examples()[0]);
    inputs = boxes.map((_, at) => el("input", {
      value: typed[kind][at], maxlength: 500, autocomplete: "off", autocapitalize: "off", spellcheck: "false",
      oninput: () => {
        typed[kind] = inputs.map((input) => input.value);
        clearTimeout(timer);
        timer = setTimeout(ask, TYPING_MILLISECONDS);
      },
    }));
    const title = (words) => (kind === "analogy" ? `${words[0]} → ${words[1]}` : kind === "axis" ? `${words[0]} ↔ ${words[1]}` : words.slice(0, 2).join(" ") + (words[2] ? "…" : ""));
    form.replaceChildren(
      el("div", { class: `boxes ${kind}` }, boxes.map((label, at) => el("label", {}, el("span", { class: "note" }, label), inputs[at]))),
      el("div", { class: "tries" }, examples().map((words) => el("button", { class: "chip", onclick: () => fill(boxed(words)) }, title(words)))));
    tools.replaceChildren(el("p", { class: "note" }, hint), el("div", { class: "options" },
      kind in methods && segments("methods", [["pca", "PCA"], ["tsne", "t-SNE"]], methods[kind], choose((value) => (methods[kind] = value))),
      kind !== "axis" && segments("dimensions", [[2, "2D"], [3, "3D"]], dimensions, choose((value) => (dimensions = value)))));
  }

  /** One question at a time; the last one typed is always answered. */
  async function ask() {
    if ((again = asking)) return;
    const values = typed[kind].map((value) => value.trim());
    const words = kinds()[kind].many ? [...values.slice(0, -1), ...values.at(-1).split(/[\s,]+/).filter(Boolean)] : values;
    const question = { model: model.model, kind, words, method: methods[kind], dimensions };
    asking = true;
    map.setAttribute("aria-busy", "true");
    const answer = JSON.parse((await server.ask(question).catch(() => null)) ?? "null");
    asking = false;
    if (again) return ask();
    if (answer?.results) shown = { question, answer };
    explain(answer);
    if (answer?.results) await show();
    map.removeAttribute("aria-busy");
  }

  /** Says why there is no new answer. The last one stays on screen. */
  function explain(answer) {
    result.classList.toggle("behind", !answer?.results);
    notice.replaceChildren();
    if (!answer) notice.textContent = t("The server did not answer.");
    else if (answer.error) notice.innerHTML = answer.error; // Escaped by the server.
    else if (answer.unknown) {
      const swap = (word) => fill(typed[kind].map((value) => value.normalize().replace(answer.unknown, () => word)));
      notice.append(el("p", {}, t("\"{word}\" is not in the vocabulary.", { word: answer.unknown })),
        el("div", { class: "tries" }, answer.suggestions.map((word) => el("button", { class: "chip", onclick: () => swap(word) }, word))));
    }
  }

  function show() {
    if (!shown || !root.clientWidth) return;
    const { question, answer } = shown, { query, results } = answer, asked = question.kind;
    const read = question.words.length === query.length || asked === "axis"
      ? query.flatMap((word, at) => (word === question.words[at] ? [] : `${question.words[at]} → ${word}`)) : [];
    const row = ({ word, score }) => el("li", {},
      el("button", { onclick: () => (kind === "atlas" ? fill([word]) : visit(word)), class: score < 0 ? "below" : "", style: `--p:${Math.min(1, Math.abs(score))}` },
        el("span", {}, word), el("span", {}, fixed(score))));
    const region = (names, at) => el("div", { class: "tries region", style: `border-color:${palette(root).categories[at]}` },
      names.map((word) => el("button", { class: "chip", onclick: () => fill([word]) }, word)));
    const lead = { analogy: `${query[0]} → ${query[1]}, ${query[2]} →`, odd: t("The odd one out is") }[asked];
    result.replaceChildren(...[
      read.length > 0 && el("p", { class: "note" }, t("Read as: {words}", { words: read.join(", ") })),
      lead && el("p", { class: "verdict" }, el("span", {}, lead), " ", el("strong", {}, results[0].word)),
      results.length > 0 && el("p", { class: "note column" }, asked === "axis" ? t("position") : t("cosine")),
      el("ol", { class: results.length > 10 ? "dense" : "" }, results.map(row)),
      ...(query.length ? [] : answer.regionNames.map(region)),
    ].filter(Boolean));
    const figure = FIGURES[asked](answer, palette(root));
    key.replaceChildren(legend(figure.legend));
    return plot.draw(figure);
  }

  let width;
  new ResizeObserver(() => {
    if (width !== root.clientWidth) requestAnimationFrame(show);
    width = root.clientWidth;
  }).observe(root);
  onThemeChange(show);

  let linked = false;
  share("vectors.question", () => root.clientWidth && JSON.stringify([kind, typed[kind], methods[kind] ?? "pca", dimensions]), (text) => {
    const [name, words, method, count] = [parsed(text, [])].flat();
    kind = Object.hasOwn(kinds(), name) ? name : "neighbours";
    typed = Array.isArray(words) ? { [kind]: kinds()[kind].boxes.map((_, at) => String(words[at] ?? "")) } : {};
    if (kind in methods && ["pca", "tsne"].includes(method)) methods[kind] = method;
    dimensions = count === 3 ? 3 : 2;
    linked = Boolean(text);
    if (!model) return;
    arrange();
    ask();
  });

  return (description) => {
    if (description !== given) {
      const own = description.model.startsWith("run:");
      described.set(own ? "own" : "picked", (model = given = description));
      if (description.word) typed = { [(kind = "neighbours")]: [description.word] };
      else if (own || !linked) typed = {};
      if (own) root.scrollIntoView({ behavior: "smooth", block: "start" });
    }
    arrange();
    ask();
  };
}
