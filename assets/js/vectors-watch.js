// "Watch it learn": the transport, and each run's panels.

import { el, legend, percent } from "./dom.js";
import { isKorean, t } from "./language.js";
import { share } from "./state.js";
import { fixed, onThemeChange } from "./vectors-canvas.js";
import { countsPanel } from "./vectors-counts.js";
import { numbers, sentence, story } from "./vectors-example.js";
import { lossPanel } from "./vectors-loss.js";
import { networkPanel } from "./vectors-network.js";
import { Player } from "./vectors-player.js";
import { pointsPanel } from "./vectors-points.js";

const mark = (kind, colour) => el("i", { class: `mark ${kind}`, style: colour && `background:var(${colour})` });
const GROUP_COLOURS = ["--for", "--against", "--third", "--vectors-noise"];

function methodName({ method, negative }) {
  if (method === "glove") return "GloVe";
  if (method === "cbow") return negative ? t("CBOW, negative sampling") : t("CBOW, full softmax");
  return negative ? t("Skip-gram, negative sampling") : t("Skip-gram, full softmax");
}

function idea({ method }) {
  if (method === "glove") return t("Fit the counts of which words stand near which.");
  return method === "cbow" ? t("Guess the word from its neighbours.") : t("Guess the neighbours from the word.");
}

/** One run's cards. `draw` repaints only what has changed since the last call. */
function runPanels(lesson, run, player) {
  const point = (word) => player.point(word);
  const network = networkPanel(lesson, run, point), points = pointsPanel(lesson, run, point), loss = lossPanel(112);
  const counts = run.counts && countsPanel(lesson, run, point);
  const curve = run.losses.map((value, epoch) => [epoch + 1, value]), { epochs, negative, method } = run.settings;
  const strip = el("div", { class: "sentence" }), told = el("p", { class: "story" }), tables = el("div", { class: "tables" });
  const caption = el("span", {}, t("Small figures are the change that the update made."));
  const card = (name, ...children) => el("div", { class: `card ${name}` }, ...children);
  const heading = (title, note) => el("div", { class: "heading" }, el("h3", {}, title), el("span", { class: "note" }, note));
  const pointAt = (event) => point(event.target.closest("[data-word]") ? Number(event.target.closest("[data-word]").dataset.word) : null);
  for (const element of [strip, tables]) {
    element.addEventListener("pointerover", pointAt);
    element.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point(null));
  }
  const scale = el("span", { class: "scale" }, fixed(-network.range, 1), el("i", { class: "diverging" }), fixed(network.range, 1));
  const element = el("section", { class: "run" },
    card("example", el("div", {}, heading(methodName(run.settings), idea(run.settings)), told), strip),
    card("network", network.canvas, legend([
      [mark("input"), t("input")],
      [mark("target"), t("target")],
      ...(negative && method !== "glove" ? [[mark("noise"), t("noise word")]] : []),
      [mark("moved"), t("just updated")],
      [scale, t("weight")],
    ])),
    el("div", { class: "side" },
      card("points", heading(t("Map"), t("PCA, {share} of the variance", { share: percent(run.explained, 0) })), points.canvas, legend([
        [mark("dot"), t("input vector")],
        [mark("square"), t("output vector")],
        ...Object.keys(lesson.groups).map((name, index) => [mark("dot", GROUP_COLOURS[index]), isKorean() ? lesson.koreanGroups[name] : name]),
      ])),
      card("loss", heading(t("Loss"), t("the mean for each prediction, by epoch")), loss.canvas)),
    counts && card("counts", heading(t("Co-occurrence"), t("the bluer, the more often two words stand together")), counts.canvas),
    card("numbers", heading(t("This step in numbers"), caption), tables));

  let last = {};
  function draw(moment, afresh) {
    const differs = (...keys) => afresh || keys.some((key) => moment[key] !== last[key]);
    moment.playing = player.playing && player.speed !== "slow";
    if (differs("frame", "weights", "word", "fed", "ended")) {
      network.draw(moment);
      counts?.draw(moment);
      loss.draw(curve, epochs, (moment.weights.step / run.length) * epochs);
      told.textContent = story(lesson, run, moment, network.shown);
    }
    if (differs("frame")) strip.replaceChildren(...sentence(lesson, run, moment));
    if (!moment.playing && differs("frame", "weights", "playing")) tables.replaceChildren(...numbers(lesson, run, moment, network.shown));
    if (differs("frame", "weights", "word")) {
      for (const each of element.querySelectorAll("[data-word]")) each.classList.toggle("lit", Number(each.dataset.word) === moment.word);
    }
    caption.hidden = !moment.updated;
    tables.classList.toggle("behind", moment.playing);
    points.draw(moment);
    last = moment;
  }
  return { element, draw };
}

function transport(player) {
  const button = (name, onclick) => el("button", { class: `chip ${name}`, onclick });
  const play = button("play", () => (player.playing ? player.pause() : player.play()));
  const step = button("step", () => (player.pause(), player.step()));
  const reset = button("reset", () => (player.pause(), player.seek(0)));
  const scrub = el("input", {
    type: "range", min: 0, max: player.last, "aria-label": t("Moment in the run"),
    oninput: () => { const position = Number(scrub.value); player.pause(); player.seek(position); },
  });
  const speeds = [["slow", t("Step by step")], ["normal", t("Normal speed")], ["fast", t("Fast")]];
  const speed = el("select", {
    class: "chip", "aria-label": t("Speed"),
    onchange: () => { player.speed = speed.value; if (player.playing) player.play(); },
  }, speeds.map(([value, name]) => el("option", { value, selected: value === player.speed }, name)));
  const clock = el("output");
  reset.textContent = t("Reset");

  function draw() {
    const show = (element, text) => element.textContent === text || (element.textContent = text);
    const [run] = player.runs, at = player.moment(0).weights.step;
    show(play, player.playing ? t("Pause") : t("Play"));
    show(step, player.beforeUpdate && !player.playing ? t("Step: update") : t("Step: forward"));
    show(clock, t("Step {step} of {steps}", { step: at.toLocaleString("en"), steps: run.length.toLocaleString("en") }));
    play.classList.toggle("playing", player.playing);
    scrub.value = Math.floor(player.position);
  }
  return { element: el("div", { class: "transport card" }, play, step, reset, speed, scrub, clock), draw };
}

export function mount(root, { server }) {
  let request, lesson, player, bar, panels = [];
  let pending = false, afresh = false;

  async function call(name, data) {
    const answer = JSON.parse((await server[name](data).catch(() => null)) ?? "null");
    return answer?.error ? null : answer;
  }

  function repaint(everything = false) {
    afresh ||= everything;
    if (pending || !bar) return;
    pending = true;
    queueMicrotask(() => {
      pending = false;
      if (!root.clientWidth) return;
      bar.draw();
      panels.forEach((panel, index) => panel.draw(player.moment(index), afresh));
      afresh = false;
    });
  }

  function arrange() {
    bar = transport(player);
    panels = player.runs.map((run) => runPanels(lesson, run, player));
    root.replaceChildren(bar.element, el("div", { class: panels.length > 1 ? "runs two" : "runs" }, panels.map((panel) => panel.element)));
    repaint(true);
  }

  let width;
  new ResizeObserver(() => {
    if (width === root.clientWidth) return;
    width = root.clientWidth;
    if (!width) player?.pause();
    requestAnimationFrame(() => repaint(true));
  }).observe(root);
  onThemeChange(() => repaint(true));
  document.fonts.load("500 16px Pretendard", "가").then(() => player && arrange());
  root.append(el("p", { class: "card waiting" }, t("Training…")));

  // A link's settings may arrive after its moment, so the next run also opens there.
  let linked = "";
  const seekLinked = () => (player.pause(), player.seek(/^\d+$/.test(linked) ? Math.min(Number(linked), player.last) : player.last));
  share("vectors.at", () => root.clientWidth && player && !player.atEnd && String(Math.floor(player.position)), (at) => {
    linked = at;
    if (player) seekLinked();
  });
  root.closest("[role=tabpanel]").addEventListener("pointerdown", () => (linked = ""));

  return async (asked) => {
    if (JSON.stringify(asked) === JSON.stringify(request)) return player && arrange();
    request = asked;
    const loaded = await call("overview", { lesson: asked });
    if (!loaded || request !== asked) return;
    const speed = player?.speed ?? "normal";
    player?.pause();
    lesson = loaded;
    player = Object.assign(new Player(lesson, (name, data) => call(name, { lesson: asked, ...data }), () => repaint()), { speed });
    arrange();
    if (linked) seekLinked();
  };
}
