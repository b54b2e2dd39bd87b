// A data set's counts, and the questions that have something wrong with them.

import { el, figures, percent } from "./dom.js";
import { t } from "./language.js";

const faults = () => ({
  wrong_offset: t("wrong offset"),
  answer_not_in_passage: t("answer not in the passage"),
  no_answer: t("no answer given"),
  empty: t("empty question or passage"),
  long_question: t("question too long"),
  malformed: t("malformed"),
  repeated_id: t("repeated id"),
});

export function mount(root) {
  root.classList.add("card");
  return (data) => {
    if (!data.questions) return root.replaceChildren(el("p", { class: "qa-waiting" }, t("Counting…")));
    root.replaceChildren(
      el("h3", {}, data.name || t("The built-in probe set: news, notices and stories")),
      figures([
        [t("Articles"), data.articles.toLocaleString()],
        [t("Passages"), data.passages.toLocaleString()],
        [t("Questions"), data.questions.toLocaleString()],
        [t("Longer than a window"), percent(data.overflowing)],
        [t("Faults"), data.problemCount.toLocaleString()],
      ]),
      data.problemCount ? problems(data) : el("p", { class: "note" }, t("Every answer is at its offset.")),
    );
  };
}

function problems({ problems, problemCount }) {
  const row = (tag, cells) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));
  return el(
    "details",
    { open: true },
    el("summary", {}, t("Showing {shown} of {count} faults", { shown: problems.length, count: problemCount })),
    el("div", { class: "qa-faults" }, el(
      "table",
      {},
      row("th", ["id", t("Fault"), t("Answer"), t("At its offset")]),
      problems.map(({ id, fault, answer, found }) => row("td", [id, faults()[fault], answer, found])),
    )),
  );
}
