// The spaced text, each character shaded by the probability of a space before it.
// With `correct` in the data it is a quiz, and the marks show mistakes in place of changes.
// With `file` it is the start of a finished file, which the threshold no longer changes.

import { copy, el, figures, legend, percent } from "./dom.js";
import { t } from "./language.js";
import { share } from "./state.js";
import { showTip, withTips } from "./tooltip.js";

const DOUBT = 0.2; // A probability this far from both 0 and 1 is doubtful.
const PAGE = 1500; // Characters drawn at a time. A long text's others follow as it is scrolled.

export function mount(root, { trigger }) {
  const text = el("div", { class: "spaced", tabindex: 0, lang: "ko", role: "application" });
  const [top, bottom] = [el("div", { class: "toolbar" }), el("div")];
  root.classList.add("card");
  root.append(top, text, bottom);
  let data, selected;
  let drawn = 0;
  let threshold = Number(document.querySelector("#spacing-threshold input[type=range]")?.value ?? 0.5);

  const opensLine = (i) => i === 0 || (data.blanks[i] !== "" && !data.typed[i]);
  const isSpaced = (i) => data.probabilities[i] > (data.file?.threshold ?? threshold);
  const blankBefore = (i) => (opensLine(i) ? data.blanks[i] : isSpaced(i) ? data.blanks[i] || " " : "");
  const plainText = () => data.characters.map((c, i) => blankBefore(i) + c).join("") + data.blanks.at(-1);

  function markOf(i) {
    const expected = Boolean((data.correct ?? data.typed)[i]);
    if (opensLine(i) || isSpaced(i) === expected) return "";
    if (data.correct) return expected ? "missed" : "false";
    return expected ? "removed" : "added";
  }

  function describe(i) {
    if (opensLine(i)) return "";
    const values = { character: data.characters[i], chance: percent(data.probabilities[i]) };
    if (!data.ruled[i]) return t("A space before {character}: {chance}", values);
    return isSpaced(i) ? t("A rule keeps this space") : t("A rule allows no space here");
  }

  const isDoubtful = (i) => data.probabilities[i] > DOUBT && data.probabilities[i] < 1 - DOUBT;
  const count = (test) => data.characters.reduce((sum, _, i) => sum + test(i), 0);

  function cell(i) {
    const [blank, mark] = [blankBefore(i), markOf(i)];
    const classes = `cell${isDoubtful(i) ? " doubtful" : ""}${i === selected ? " selected" : ""}`;
    const style = `--p:${data.probabilities[i].toFixed(3)}`;
    const span = el("span", { class: classes, style, "data-index": i }, data.characters[i]);
    return [mark ? el("span", { class: `gap ${mark}`, "data-index": i }, blank) : blank, span].filter(Boolean);
  }

  /** Draw the characters before `end` that are not drawn yet. */
  function drawUpTo(end) {
    const cells = document.createDocumentFragment();
    for (; drawn < Math.min(end, data.characters.length); drawn++) cells.append(...cell(drawn));
    text.append(cells);
  }

  function render() {
    const [end, scrolled] = [text.scrollTop ? drawn : PAGE, text.scrollTop];
    text.replaceChildren();
    drawn = 0;
    drawUpTo(Math.max(end, PAGE));
    if (scrolled) text.scrollTop = scrolled;
    text.dataset.empty = t("The result appears here as you type.");
    text.setAttribute("aria-label", t("Result. The arrow keys choose a gap, and Enter explains it."));
    const counted = (mark, label) => [el("span", { class: `gap ${mark}` }), `${label} ${count((i) => markOf(i) === mark)}`];
    const marks = data.correct
      ? [counted("missed", t("missed")), counted("false", t("not a space"))]
      : [counted("added", t("added")), counted("removed", t("removed"))];
    const scale = el("span", { class: "scale" }, "0", el("i"), "100%");
    top.replaceChildren(...(data.scores ? [scoreboard(data.scores)] : data.file ? [summary(data.file)] : [el("h3", {}, t("Result")), copyButton()]));
    bottom.replaceChildren(
      legend([
        [scale, t("probability of a space before the character")],
        ...marks,
        [el("span", { class: "cell doubtful" }, "가"), `${t("doubtful")} ${count(isDoubtful)}`],
      ]),
      data.file ? "" : el("p", { class: "note hint" }, t("Click any gap or character to see why.")));
  }

  function copyButton() {
    const button = el("button", { class: "chip copy" }, t("Copy"));
    button.onclick = async () => {
      await copy(plainText());
      button.textContent = t("Copied");
      setTimeout(() => (button.textContent = t("Copy")), 1500);
    };
    return button;
  }

  function select(i) {
    if (data.file || !(i in data.characters) || opensLine(i)) return;
    selected = i;
    drawUpTo(i + 1);
    text.querySelector(".selected")?.classList.remove("selected");
    cellAt(i).classList.add("selected");
    trigger("select", { index: i, ruled: Boolean(data.ruled[i]) });
  }

  const cellAt = (i) => text.querySelector(`.cell[data-index="${i}"]`);

  // A click chooses the nearest gap: the one before a character, or from its last quarter the one after.
  text.addEventListener("click", ({ target, clientX, clientY }) => {
    const hit = target.closest("[data-index]") ?? document.elementFromPoint(clientX + 20, clientY);
    if (!hit?.dataset.index) return;
    const [i, box] = [Number(hit.dataset.index), hit.getBoundingClientRect()];
    const late = hit.matches(".cell") && clientX > box.right - box.width / 4 && i + 1 in data.characters;
    select(opensLine(i) || (late && !opensLine(i + 1)) ? i + 1 : i);
  });

  text.addEventListener("scroll", () => {
    if (text.scrollTop + 2 * text.clientHeight > text.scrollHeight) drawUpTo(drawn + PAGE);
  });

  let cursor = 0;
  text.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, Enter: 0 }[event.key];
    if (step === undefined || !data.characters.length) return;
    event.preventDefault();
    cursor = Math.max(0, Math.min(cursor + step, data.characters.length - 1));
    drawUpTo(cursor + 2);
    cellAt(cursor).scrollIntoView({ block: "nearest" });
    if (step) showTip(cellAt(cursor), describe(cursor));
    else select(cursor);
  });

  withTips(text, "[data-index]", (target) => describe(Number(target.dataset.index)));
  document.addEventListener("spacing-threshold", ({ detail }) => {
    threshold = Math.min(Math.max(detail, 0.01), 0.99);
    if (data) render();
  });

  // A link's text may arrive after its gap, so the gap is also chosen in the next result.
  let linked;
  if (root.closest("#spacing-result")) {
    share("spacing.gap", () => selected && String(selected), (gap) => {
      [linked, selected] = [Number(gap), undefined];
      if (!data) return;
      render();
      select(linked);
    });
  }

  return (next) => {
    const fresh = next !== data, first = !data;
    if (fresh) selected = undefined;
    data = next;
    render();
    if (fresh && linked) select(linked);
    if (fresh && !first) linked = undefined;
  };
}

function summary({ name, column, changed, lines }) {
  const values = { column, changed: changed.toLocaleString("en"), lines: lines.toLocaleString("en") };
  const counts = column === null ? t("{changed} of {lines} lines changed.", values) : t("Column {column}: {changed} of {lines} rows changed.", values);
  return el("div", {}, el("h3", {}, name), el("p", { class: "note", role: "status" }, counts, " ", changed ? t("These are the first.") : ""));
}

function scoreboard(scores) {
  const shown = (share) => (scores.characters ? percent(share) : "–");
  return figures([
    [t("Accuracy"), shown(scores.accuracy)],
    [t("Spaces found"), `${scores.spaces_found} / ${scores.spaces}`],
    [t("Precision"), shown(scores.precision)],
    [t("Recall"), shown(scores.recall)],
    ["F1", shown(scores.f1)],
  ]);
}
