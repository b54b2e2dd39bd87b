// The answer, large, above the passage. The lenses in qa-lenses.js redraw the passage to show why.

import { el, percent } from "./dom.js";
import { t } from "./language.js";
import { attentionLens } from "./qa-attention.js";
import { answerLens, edgesLens, tokensLens } from "./qa-lenses.js";
import { omissionsLens } from "./qa-omissions.js";
import { scoreLens } from "./qa-score.js";
import { share } from "./state.js";
import { showTip, withTips } from "./tooltip.js";

const RUNNER_UP_FROM = 0.001;

export function mount(root, { server }) {
  // A lens is `draw(reading, fetched)`, and `needs` names the server function that `fetched` comes from.
  const lenses = {
    answer: { label: () => t("In the passage"), draw: answerLens },
    edges: { label: () => t("Start and end"), draw: edgesLens },
    tokens: { label: () => t("Tokens and windows"), draw: tokensLens },
    attention: { label: () => t("Attention"), draw: attentionLens(), needs: "attention" },
    omissions: { label: () => t("Leave one out"), draw: omissionsLens, needs: "omissions" },
    score: { label: () => t("Check it"), draw: scoreLens(server) },
  };
  const [headline, switches] = [el("div", { class: "qa-headline" }), el("div", { class: "qa-lenses" })];
  const body = el("div", { class: "qa-body" });
  root.classList.add("card");
  root.append(headline, switches, body);
  withTips(root);
  let reading, fetched, open = "answer", fetching = false;

  function show(...children) {
    showTip();
    body.classList.remove("stale");
    body.replaceChildren(...children.flat().filter(Boolean));
    const [passage, mark] = [body.querySelector(".qa-passage:has(.best)"), body.querySelector(".best")];
    if (passage && mark) passage.scrollTop = mark.offsetTop - passage.clientHeight / 2;
  }

  // One request at a time: while someone types, only the latest question is worth explaining.
  async function fetchFor(needs) {
    const [{ question, passage, model }, cache] = [reading, fetched];
    fetching = true;
    const reply = await server[needs]({ question, passage, model: model ?? "" }).catch(() => null);
    fetching = false;
    cache[needs] = typeof reply === "string" ? JSON.parse(reply) : { lost: true };
    drawLens();
  }

  function drawLens() {
    for (const button of switches.children) button.ariaPressed = String(button.dataset.lens === open);
    const { draw, needs } = lenses[open];
    const reply = fetched[needs];
    if (needs && !reply) {
      body.classList.add("stale");
      if (!fetching) fetchFor(needs);
    } else if (reply?.lost) {
      delete fetched[needs];
      show(el("p", { class: "problem" }, t("The server did not answer. Try again.")));
    } else if (reply?.error) {
      show(Object.assign(el("p", { class: "problem" }), { innerHTML: reply.error })); // Escaped by the server.
    } else show(draw(reading, reply));
  }

  function choose(lens) {
    open = lens;
    drawLens();
  }

  function runnerUp(answer, rank) {
    const flash = (on) => body.querySelectorAll(`[data-rank~="${rank}"]`).forEach((m) => m.classList.toggle("lit", on));
    const onclick = () => {
      choose("answer");
      body.querySelector(`[data-rank~="${rank}"]`)?.scrollIntoView({ block: "nearest" });
      flash(true);
    };
    return el(
      "button",
      { class: "qa-runner", onclick, onmouseenter: () => flash(true), onmouseleave: () => flash(false) },
      el("span", { lang: "ko" }, answer.text),
      el("i", { style: `--p:${answer.confidence}` }),
      el("small", {}, percent(answer.confidence)),
    );
  }

  function drawHeadline() {
    const [best, ...others] = reading.answers;
    const runners = others.filter((answer, i) => i < 3 && (i < 1 || answer.confidence >= RUNNER_UP_FROM));
    const meaning = reading.calibrated
      ? t("Of the answers given with this confidence on held-out questions, about this share were exactly right.")
      : t("The model's own probability. It has not been checked on held-out questions, and is often too high.");
    headline.replaceChildren(
      el(
        "div",
        { class: "qa-answer", "aria-live": "polite" },
        el("p", { class: "qa-verdict" }, reading.found ? t("Answer") : t("The passage does not seem to say. Best guess:")),
        el("strong", { lang: "ko", class: best.text.length > 24 && "long" }, best.text),
      ),
      el(
        "div",
        { class: "qa-confidence", tabindex: 0, "data-tip": `${percent(best.confidence)}\n${meaning}` },
        el("b", { style: `--p:${best.confidence}` }, el("span", {}, percent(best.confidence, 0))),
        el("small", {}, reading.calibrated ? t("confidence") : t("not calibrated")),
      ),
      el(
        "div",
        { class: "qa-runners" },
        runners.length > 0 && el("p", { class: "note" }, t("Runners-up")),
        runners.map((answer, i) => runnerUp(answer, i + 1)),
      ),
    );
  }

  share("qa.lens", () => (open === "answer" ? "" : open), (lens) => {
    open = Object.hasOwn(lenses, lens) ? lens : "answer";
    if (reading) drawLens();
  });

  return (next) => {
    if (!next.answers) return headline.replaceChildren(el("p", { class: "qa-waiting" }, t("Reading the passage…")));
    if (next !== reading) fetched = {};
    reading = next;
    reading.letters ??= Array.from(reading.passage); // Python's offsets count code points.
    root.classList.toggle("guess", !reading.found);
    drawHeadline();
    switches.replaceChildren(
      ...Object.entries(lenses).map(([lens, { label }]) =>
        el("button", { class: "chip", "data-lens": lens, onclick: () => choose(lens) }, label()),
      ),
    );
    drawLens();
  };
}
