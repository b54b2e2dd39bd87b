// Each task's own way of showing a difference.
//
// `example(found, open)` draws an example that B fixed or broke. `rows(answers, context)` draws several models'
// answers to one input, one element each, marking where they part.

import { className, shadedText, shadingLegend } from "./classify-shading.js";
import { badge } from "./compare-format.js";
import { el, percent } from "./dom.js";
import { t } from "./language.js";

const CONTEXT_WORDS = 4;
const CONTEXT_CHARACTERS = 45;

const answerLine = (label, right, ...children) =>
  el("span", { class: `answer ${right === null ? "" : right ? "right" : "wrong"}` }, label, el("span", {}, ...children));

/** A text's characters other than spaces, and the places that a space stands before. */
function gapsOf(text) {
  const [characters, spaces] = [[], new Set()];
  for (const character of text) character === " " ? spaces.add(characters.length) : characters.push(character);
  return { characters, spaces };
}

const spacing = {
  // The line once, cut into the stretches that all three spacings share. Where A and B part, they are stacked.
  example({ text, outputs }) {
    const [right, a, b] = [text, ...outputs].map(gapsOf);
    const cuts = [0, ...[...right.spaces].filter((i) => a.spaces.has(i) && b.spaces.has(i)), right.characters.length];
    const stretches = cuts.slice(1).map((end, n) => {
      const places = Array.from({ length: end - cuts[n] }, (_, i) => cuts[n] + i);
      const wrong = (model) => places.slice(1).filter((i) => model.spaces.has(i) !== right.spaces.has(i));
      const spelled = (model) => places.flatMap((i, first) => {
        const space = first && model.spaces.has(i) ? " " : "";
        const mistaken = first && model.spaces.has(i) !== right.spaces.has(i);
        const tip = space ? t("This space is wrong") : t("A space is missing here");
        return [mistaken ? el("span", { class: `slip ${space ? "extra" : "lost"}`, "data-tip": tip }, space) : space, right.characters[i]];
      });
      const line = (side, model) => answerLine(badge(side), !wrong(model).length, ...spelled(model));
      return String(wrong(a)) === String(wrong(b))
        ? spelled(right).join("")
        : el("span", { class: "fork" }, line("A", a), line("B", b));
    });
    const near = (n) => stretches.slice(Math.max(n - CONTEXT_WORDS, 0), n + CONTEXT_WORDS + 1).some((s) => s instanceof Node);
    const shown = stretches.flatMap((stretch, n) => (near(n) ? [stretch, " "] : n && !near(n - 1) ? [] : ["… "]));
    return { body: el("p", { class: "line", lang: "ko" }, shown), opens: { text } };
  },

  exampleLegend: () => [
    [el("span", { class: "slip extra" }, " "), t("This space is wrong")],
    [el("span", {}, "가", el("span", { class: "slip lost" }), "나"), t("A space is missing here")],
  ],

  rows(answers) {
    const disputed = answers[0].spaced.map((spaced, i) => answers.some((each) => each.spaced[i] !== spaced));
    return answers.map(({ characters, probabilities, spaced }) =>
      el("p", { class: "spacing-row", lang: "ko" }, characters.flatMap((character, i) => [
        disputed[i] ? el("span", { class: `disputed${spaced[i] ? "" : " closed"}` }, " ") : spaced[i] && " ",
        el("span", {
          class: "cell", style: `--p:${probabilities[i]}`,
          "data-tip": t("A space before {character}: {chance}", { character, chance: percent(probabilities[i]) }),
        }, character),
      ])));
  },

  differences: ([a, b]) => a.spaced.filter((spaced, i) => spaced !== b.spaced[i]).length,
  legend: () => [
    [el("span", { class: "disputed" }, " "), t("a space that another leaves out")],
    [el("span", { class: "disputed closed" }, " "), t("no space, where another puts one")],
    [el("span", { class: "scale" }, "0", el("i"), "100%"), t("probability of a space before the character")],
  ],
};

/** The passage around a span. Offsets count code points, as an array of the passage's characters does. */
function excerpt(passage, { start, end }, kind) {
  const characters = [...passage];
  const [from, to] = [Math.max(start - CONTEXT_CHARACTERS, 0), end + CONTEXT_CHARACTERS];
  const piece = (low, high) => characters.slice(low, high).join("");
  return el("span", { class: "excerpt", lang: "ko" },
    from > 0 && "…", piece(from, start), el("mark", { class: kind }, piece(start, end)), piece(end, to), to < characters.length && "…");
}

const qa = {
  example({ question, passage, answers, outputs }) {
    const lines = outputs.map((output, side) =>
      answerLine(badge("AB"[side]), output.f1 === 1,
        output.text || t("(no answer)"),
        el("small", {}, `F1 ${percent(output.f1, 0)} · `, t("{chance} sure", { chance: percent(output.confidence, 0) }))));
    const body = el("div", { lang: "ko" },
      el("p", { class: "question" }, question, " ", el("span", {}, `→ ${answers[0] || t("(no answer)")}`)), lines);
    return { body, opens: { text: question, context: passage } };
  },

  rows(answers, passage) {
    const agreed = answers.every(({ text }) => text === answers[0].text);
    return answers.map((answer) =>
      el("div", { class: "qa-row" },
        el("p", {}, el("strong", { lang: "ko" }, answer.text),
          el("small", {}, t("{chance} sure", { chance: percent(answer.confidence, 0) }), !answer.found && ` · ${t("only a guess")}`)),
        excerpt(passage, answer, agreed ? "agreed" : "parted")));
  },

  differences: ([a, b]) => Number(a.text !== b.text),
  legend: () => [],
};

/** Lists of words, each word marked unless every list has it. */
export const wordRows = (lists, tipOf = () => null) =>
  lists.map((words, row) => el("p", { class: "word-row", lang: "ko" }, words.map((word, i) =>
    el("span", { class: lists.every((other) => other.includes(word)) ? "common" : "own", "data-tip": tipOf(row, i) }, word))));

const vectors = {
  example({ words, rating, outputs }) {
    const analogy = rating === null;
    const asked = analogy ? `${words[0]} : ${words[1]} = ${words[2]} : ?` : words.join(" · ");
    const lines = outputs.map((output, side) =>
      answerLine(badge("AB"[side]), analogy ? output === words[3] : null,
        analogy ? output : t("cosine {value}", { value: output.toFixed(2) })));
    const expected = el("span", {}, `→ ${analogy ? words[3] : t("rated {rating}", { rating })}`);
    const body = el("div", { class: "inline", lang: "ko" }, el("p", { class: "question" }, asked, " ", expected), lines);
    return { body, opens: { text: words[analogy ? 2 : 0] } };
  },

  rows(answers) {
    const lists = answers.map(({ neighbours }) => neighbours.map(([word]) => word));
    const rows = wordRows(lists, (row, i) => t("cosine {value}", { value: answers[row].neighbours[i][1] }));
    return rows.map((row, n) => (lists[n].length ? row : el("p", { class: "note" }, t("This model does not know the word."))));
  },

  differences: ([a, b]) => b.neighbours.filter(([word]) => !a.neighbours.some(([other]) => other === word)).length
    || a.neighbours.length - b.neighbours.length,
  legend: () => [[el("span", { class: "word-row" }, el("span", { class: "own" }, "가")), t("a neighbour that another model lacks")]],
};

/** A text with its right answer, and what each model made of it. */
const answered = (remark) => ({ text, right, outputs }) => ({
  body: el("div", {}, el("p", { class: "question" }, text, " ", el("span", {}, `→ ${right}`)),
    outputs.map((output, side) => answerLine(badge("AB"[side]), output.right ?? null, output.text, el("small", {}, remark(output))))),
  opens: { text },
});

const classify = {
  example: answered(({ chance }) => t("{chance} sure", { chance: percent(chance, 0) })),
  rows: (answers) => answers.map((answer) => el("div", { class: "qa-row" },
    el("p", {}, el("strong", {}, className(answer, answer.label)), el("small", {}, t("{chance} sure", { chance: percent(answer.probabilities[answer.label], 0) }))),
    shadedText(answer), shadingLegend(answer))),
  differences: ([a, b]) => Number(a.label !== b.label),
  legend: () => [],
};

const chat = {
  example: answered(({ chance }) => t("the true reply: {chance} a character", { chance: percent(chance, 0) })),
  rows: (answers) => wordRows(answers.map(({ text }) => text.split(" "))),
  differences: ([a, b]) => Number(a.text !== b.text),
  legend: () => [[el("span", { class: "word-row" }, el("span", { class: "own" }, "가")), t("a word that another reply lacks")]],
};

export const viewOf = (task) => ({ spacing, qa, vectors, classify, chat })[task];
