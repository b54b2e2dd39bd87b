// The conversation, the inside of the chosen reply, and the same turn under every way of decoding.

import { attentionLens, beamLens, rankingLens, tokensLens } from "./chat-lenses.js";
import { curves } from "./compare-cards.js";
import { el } from "./dom.js";
import { t } from "./language.js";
import { parsed, share } from "./state.js";
import { showTip, withTips } from "./tooltip.js";

const TOKEN_MILLISECONDS = 45, MOST_MESSAGES = 50, MOST_IN_A_LINK = 10;

const lenses = () => ({
  tokens: [t("Tokens"), tokensLens],
  attention: [t("Attention"), attentionLens],
  beam: [t("Beam"), beamLens],
  ranking: [t("Reranking"), rankingLens],
  training: [t("Training curves"), ({ card }) => (card ? [el("div", { class: "compared" }, curves([card]))] : [])],
});

const methods = () => ({
  greedy: [t("Greedy"), t("The likeliest token at each step")],
  beam: [t("Beam"), t("The likeliest whole reply, often a dull one")],
  sample: [t("Sampling"), t("Drawn at random")],
  mmi: [t("Mutual information"), t("Likely after this turn, and not after any")],
});

export function mount(root, { server, trigger }) {
  // A message is { turn, opening }. It gains `reply` and `methods` from the server, and `shown` counts its visible tokens.
  let messages, chosen, settings, examples, lens = "tokens", started = false, wanted;
  const log = el("div", { class: "log", role: "log", tabindex: 0 }), input = el("input", { autocomplete: "off", enterkeyhint: "send" });
  const [top, tries, switches, body, send] = [el("div", { class: "toolbar" }), el("div", { class: "tries" }), el("div", { class: "tries" }), el("div", { class: "lens" }), el("button", { class: "send" })];
  const problem = el("p", { class: "problem", role: "alert", hidden: true }), beside = el("section", { class: "card methods" });
  // A browser submits a form only after the syllable in progress is complete, so Enter sends it once.
  const form = el("form", { onsubmit: (event) => (event.preventDefault(), say(input.value, true)) }, input, send);
  root.append(el("section", { class: "card talk" }, top, log, problem, form, tries), el("section", { class: "card inside" }, switches, body), beside);
  withTips(root);

  async function call(name, { turn, opening, settings }) {
    const answer = JSON.parse((await server[name]({ ...settings, turn, opening }).catch(() => null)) ?? "null");
    if (answer && !answer.error) return answer;
    problem.hidden = false;
    problem.innerHTML = answer?.error ?? ""; // Escaped by the server.
    if (!answer) problem.textContent = t("The server did not answer.");
  }

  /** False if there is no reply. The message may have been asked again by the time that one arrives. */
  async function answer(message) {
    const mine = (message.asked = Symbol());
    message.settings = settings; // Parts that are fetched later must belong to the same reply.
    const reply = await call("reply", message);
    if (!reply || message.asked !== mine) return Boolean(reply);
    Object.assign(message, { reply, shown: 0, methods: undefined, card: undefined });
    (function reveal() {
      if (message.reply !== reply) return;
      message.shown++;
      message.bubble?.replaceChildren(spoken(message));
      log.ariaBusy = String(message.shown < reply.steps.length);
      if (message.shown < reply.steps.length) setTimeout(reveal, TOKEN_MILLISECONDS);
      if (message === messages.at(-1)) log.scrollTop = log.scrollHeight;
    })();
    draw();
    return true;
  }

  async function say(turn, typed) {
    const message = { turn, opening: [] };
    problem.hidden = true;
    if (typed) input.value = "";
    messages = [...messages.slice(1 - MOST_MESSAGES), (chosen = message)];
    draw();
    if (await answer(message)) return;
    messages = messages.filter((each) => each !== message);
    chosen = messages.at(-1);
    if (typed) input.value ||= turn;
    draw();
  }

  function restart(turns) {
    problem.hidden = true;
    chosen = (messages = turns).at(-1);
    messages.forEach(answer);
    draw();
  }

  const spoken = ({ reply, shown }) =>
    !reply ? "…" : shown >= reply.steps.length ? reply.text : reply.steps.slice(0, shown).map((step) => step.chosen.piece).join("").trim();

  /** Fetch a part of the chosen message once, when it is first drawn. */
  function need(name, part) {
    const message = chosen;
    if (!message?.reply || message[part] !== undefined) return;
    const { reply } = message;
    message[part] = null;
    call(name, message).then((found) => message.reply === reply && Object.assign(message, { [part]: found ?? null }) && draw());
  }

  const chip = (label, pressed, onclick, name) => el("button", { class: "chip", "aria-pressed": pressed === null ? null : String(pressed), onclick, "data-key": name }, label);

  function draw() {
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.key;
    showTip();
    top.replaceChildren(
      el("div", { class: "tries" }, [["chat", "한국어"], ["chat-ja", "日本語"]].map(([model, name]) => chip(name, settings.model === model, () => trigger("select", { model }), model))),
      chip(t("Clear"), null, () => restart([]), "clear"));
    input.placeholder = input.ariaLabel = settings.model === "chat-ja" ? t("Say something in Japanese") : t("Say something in Korean");
    send.textContent = t("Send");
    log.ariaLabel = t("Conversation");
    log.replaceChildren(...messages.flatMap((message, at) => [
      el("p", { class: "turn" }, message.turn),
      (message.bubble = el("button", { class: "reply", "data-key": `reply-${at}`, "aria-pressed": String(message === chosen), onclick: () => ((chosen = message), draw()) }, spoken(message))),
      message.reply?.familiar === false && el("p", { class: "note" }, t("That turn has no word in this model's language, so the reply is a guess.")),
    ].filter(Boolean)));
    if (chosen === messages.at(-1)) log.scrollTop = log.scrollHeight;
    tries.replaceChildren(...examples.map((turn) => chip(turn, null, () => say(turn), turn)));
    switches.replaceChildren(...Object.entries(lenses()).map(([name, [label]]) => chip(label, name === lens, () => ((lens = name), draw()), name)));
    drawChosen();
    if (focused) root.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
  }

  function drawChosen() {
    const message = chosen;
    body.classList.toggle("stale", Boolean(message && !message.reply));
    beside.hidden = !message;
    if (!message) return body.replaceChildren(el("p", { class: "note" }, t("Send a turn to look inside its reply.")));
    if (!message.reply) return;
    need("methods", "methods");
    if (lens === "training") need("training", "card");
    const force = (opening) => answer(Object.assign(message, { opening }));
    body.replaceChildren(...lenses()[lens][1](message, force), message.opening.length ? chip(t("Stop forcing"), null, () => force([]), "free") : "");
    beside.replaceChildren(el("h3", {}, t("The same turn, decoded four ways")), el("div", {}, Object.entries(methods()).map(([method, [name, idea]]) =>
      el("div", { class: method === settings.method ? "used" : "", "data-method": method },
        el("h4", {}, name, method === settings.method && el("small", {}, t("in use"))), el("p", { class: "said" }, message.methods ? message.methods[method] ?? message.reply.text : "…"), el("p", { class: "note" }, idea)))));
  }

  /** Nothing is asked of the server until the tab is on screen. */
  function begin() {
    if (!settings || !root.clientWidth || (started && !wanted)) return;
    started = true;
    restart(wanted ?? [{ turn: examples[0], opening: [] }]);
    wanted = undefined;
  }

  new ResizeObserver(begin).observe(root);
  share("chat.lens", () => (lens === "tokens" ? "" : lens), (name) => ((lens = Object.hasOwn(lenses(), name) ? name : "tokens"), started && draw()));
  share("chat.turns",
    () => messages && JSON.stringify(messages.slice(0, messages.indexOf(chosen) + 1).slice(-MOST_IN_A_LINK).map(({ turn, opening }) => (opening.length ? [turn, ...opening] : turn))),
    (text) => {
      if (!text) return started && restart([{ turn: examples[0], opening: [] }]);
      wanted = [parsed(text, text)].flat().slice(-MOST_IN_A_LINK).map((each) => [each].flat()).map(([turn, ...opening]) => ({ turn: String(turn), opening }));
      begin();
    });

  return ({ settings: next, examples: offered }) => {
    const earlier = settings;
    [settings, examples] = [next, offered];
    if (next.opened && next.opened !== earlier?.opened) wanted = [{ turn: next.opened, opening: [] }];
    if (!started || wanted) return begin();
    if (earlier.model !== next.model) {
      // The same turns go to the new model, unless it speaks another language. Its tokens differ, so none stays forced.
      const foreign = messages.some(({ turn }) => /[ぁ-ヿ]/.test(turn) !== /[ぁ-ヿ]/.test(examples[0])) && ["chat", "chat-ja"].includes(next.model);
      const keep = ({ turn, opening, reply }) => ({ turn, opening: reply ? [] : opening });
      return restart(foreign || !chosen ? [{ turn: examples[0], opening: [] }] : messages.slice(-MOST_IN_A_LINK).map(keep));
    }
    if (chosen && JSON.stringify(earlier) !== JSON.stringify(next)) answer(chosen);
    draw();
  };
}
