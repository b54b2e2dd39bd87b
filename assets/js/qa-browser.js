// One page of a data set's questions, each with the right answer and the reader's.

import { el, figures, legend, percent } from "./dom.js";
import { t } from "./language.js";

export function mount(root, { trigger }) {
  const chip = (label, onclick, disabled = false) => el("button", { class: "chip", onclick, disabled }, label);

  function row({ index, id, question, answers, outcome, excerpt }) {
    const open = () => {
      trigger("select", { index });
      scrollTo({ top: 0 });
    };
    const said = outcome && `${outcome.text || t("no answer")} (${t("confidence")} ${percent(outcome.confidence, 0)}, F1 ${percent(outcome.f1, 0)})`;
    return el(
      "li",
      {},
      el("div", { class: "toolbar" }, el("b", { lang: "ko" }, question), el("span", { class: "note" }, id, " ", chip(t("Look inside"), open))),
      el("p", { lang: "ko" }, excerpt.map(([text, names]) => (names.length ? el("mark", { class: names.join(" ") }, text) : text))),
      el(
        "p",
        { class: "qa-said" },
        answers.length > 0 && el("span", { class: "right" }, `${t("The right answer")}: ${answers.join(" / ") || t("no answer")}`),
        said && el("span", { class: outcome.exact ? "right" : "predicted" }, `${outcome.exact ? "✓" : "✗"} ${t("The reader")}: ${said}`),
      ),
    );
  }

  return ({ scores, answered, total, running, show, matches, page, pages, rows }) => {
    const action = running ? chip(t("Stop"), () => trigger("stop")) : answered < total && chip(t("Answer the questions"), () => trigger("submit"));
    const nothing = show === "mistakes" && !answered ? t("Let the reader answer the questions to see its mistakes.") : t("No question matches.");
    const parts = [
      el(
        "div",
        { class: "toolbar" },
        figures([
          [t("Answered"), `${answered.toLocaleString()} / ${total.toLocaleString()}`],
          [t("Exact match"), scores ? scores.exact_match.toFixed(1) : "–"],
          ["F1", scores ? scores.f1.toFixed(1) : "–"],
          [t("Listed"), matches.toLocaleString()],
        ]),
        action,
      ),
      running && el("progress", { value: answered, max: total }),
      rows.length ? el("ul", { class: "qa-examples" }, rows.map(row)) : el("p", { class: "note" }, nothing),
      rows.length > 0 && el(
        "div",
        { class: "toolbar" },
        legend([[el("mark", { class: "right" }, "가"), t("The right answer")], [el("mark", { class: "predicted" }, "가"), t("The reader")]]),
        el(
          "nav",
          {},
          chip("‹", () => trigger("input", { page: page - 1 }), running || page === 0),
          ` ${page + 1} / ${pages} `,
          chip("›", () => trigger("input", { page: page + 1 }), running || page === pages - 1),
        ),
      ),
    ];
    root.replaceChildren(...parts.filter(Boolean));
  };
}
