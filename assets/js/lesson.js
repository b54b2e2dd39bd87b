// A guided lesson. A step sets the page, veils the result, takes a prediction, and reads the answer off the page.

import { el } from "./dom.js";
import { isKorean, t } from "./language.js";

const said = (words) => words[isKorean() ? "ko" : "en"];

export function lessonPanel(lessons, follow) {
  const element = el("section", { class: "lesson card", hidden: true }), marks = el("style");
  const outcome = el("div", { class: "outcome", "aria-live": "polite" });
  document.head.append(marks);
  let name, at, guess, timer, told;
  const step = () => lessons[name].steps[at];

  async function open(lesson, number = 0) {
    [name, at, guess] = [lesson, Math.max(0, Math.min(number, lessons[lesson].steps.length - 1)), undefined];
    draw();
    element.querySelector(".ask").focus({ preventScroll: true });
    await follow({ ...step().set, tab: lessons[name].tab });
    setTimeout(() => name && reveal(step().look), 500); // By then the tab has been drawn.
  }

  /** Scroll so that the element starts well above the lesson, which covers the foot of the window. */
  function reveal(selector) {
    const { top, height } = document.querySelector(selector)?.getBoundingClientRect() ?? {}, room = element.getBoundingClientRect().top;
    if (top < 0 || top + height > room) scrollBy({ top: top - Math.max(room - height - 16, room / 8), behavior: "smooth" });
  }

  /** Out of the way until the next step, to see all of what it points at. */
  function fold({ currentTarget: button }) {
    button.ariaPressed = String(button.ariaPressed !== "true");
  }

  function close() {
    name = undefined;
    draw();
    document.querySelector("#open-lesson")?.focus();
  }

  /** The model may still be working, so this follows the page for as long as the step is open. */
  function judge() {
    const { read, options, expect, why } = step(), source = document.querySelector(read);
    const text = source && !source.closest(".stale") ? source.innerText.replace(/\s+/g, " ").trim() : "";
    const right = options.findIndex(({ shows }) => new RegExp(shows, "u").test(text));
    if (text === told) return;
    told = text;
    element.querySelectorAll(".options button").forEach((button, index) => button.classList.toggle("right", Boolean(text) && index === right));
    if (!text) return outcome.replaceChildren(el("p", { class: "note" }, t("Waiting for the model…")));
    outcome.replaceChildren(
      el("p", {}, el("b", {}, right === guess ? t("You predicted it.") : t("Not quite.")), " ", t("The page shows:"), " ", el("q", {}, text.slice(0, 160))),
      el("p", {}, right === expect - 1 ? said(why) : t("The lesson expected another answer. Has the model or the input been changed?")));
  }

  function predict(index) {
    guess = index;
    draw();
    element.querySelector(".next").focus({ preventScroll: true });
    reveal(step().read);
  }

  function draw() {
    clearInterval(timer);
    told = undefined;
    element.hidden = !name;
    document.body.classList.toggle("in-lesson", Boolean(name));
    marks.textContent = "";
    if (!name) return;
    const { title, steps } = lessons[name], { look, ask, options } = step(), predicted = guess !== undefined, last = at === steps.length - 1;
    marks.textContent = `${look} { outline: 3px solid var(--doubt) !important; outline-offset: 2px; border-radius: 12px }`
      + (predicted ? "" : `:is(${look}) > * { filter: blur(14px); pointer-events: none }`);
    element.ariaLabel = t("Lesson");
    outcome.replaceChildren();
    element.replaceChildren(
      el("div", { class: "toolbar" },
        el("p", { class: "note" }, el("b", {}, said(title)), ` · ${at + 1}/${steps.length}`),
        el("div", { class: "tools" },
          at > 0 && el("button", { class: "chip", onclick: () => open(name, at - 1) }, t("Back")),
          el("button", { class: `chip next${predicted ? " lead" : ""}`, onclick: () => (last ? close() : open(name, at + 1)) }, last ? t("Finish") : t("Next")),
          el("button", { class: "chip fold", "aria-label": t("Fold the lesson"), "aria-pressed": "false", onclick: fold }, "▾"),
          el("button", { class: "chip", "aria-label": t("Close"), onclick: close }, "✕"))),
      el("p", { class: "ask", tabindex: -1 }, said(ask)),
      el("div", { class: "options" }, options.map((option, index) =>
        el("button", { class: "chip", "aria-pressed": String(index === guess), onclick: () => predict(index) }, said(option)))),
      outcome);
    if (!predicted) return;
    judge();
    timer = setInterval(judge, 200);
  }

  element.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  return { element, open, close, draw, place: () => name && { lesson: name, step: at + 1 } };
}
