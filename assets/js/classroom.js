// The toolbar for teaching.

import { copy, el } from "./dom.js";
import { isKorean, t } from "./language.js";
import { lessonPanel } from "./lesson.js";
import { linksOf, shownTab } from "./links.js";
import { saveAsImage } from "./snapshot.js";

const LONGEST_LINK = 8000; // Common proxies refuse a longer request line.
const LONGEST_IN_QR = 300; // A denser code is hard to scan from a seat.
const FIGURES = ".card:not(.transport, .card .card), .model-cards:not(.card *)";

const isLocal = () => /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

export function mount(root, { trigger, server }) {
  const bar = el("div", { class: "tools", role: "group" }), dialog = el("dialog", { class: "card" }), status = el("p", { class: "status", role: "status" });
  let facts, links, lesson, timer;
  const ask = async (name, data) => JSON.parse((await server[name](data).catch(() => null)) ?? "{}");

  function tell(text, seconds = 3) {
    clearTimeout(timer);
    status.textContent = text;
    timer = setTimeout(() => (status.textContent = ""), 1000 * seconds);
  }

  function show(title, ...children) {
    dialog.ariaLabel = title;
    dialog.replaceChildren(el("div", { class: "toolbar" }, el("h3", {}, title), el("button", { class: "chip", onclick: () => dialog.close() }, t("Close"))), ...children.filter(Boolean));
    dialog.showModal();
  }

  /** The address that others can reach, if there is one. */
  async function address(state) {
    const outside = isLocal() ? (await ask("outside_address", {})).address : location.origin + location.pathname;
    const url = new URL(outside ?? location.origin + location.pathname);
    url.search = new URLSearchParams(state);
    return { href: url.href, reachable: Boolean(outside) };
  }

  async function stateNow() {
    const state = await links.read(), place = lesson.place();
    return place ? { lang: state.lang, ...place } : state;
  }

  async function copyLink() {
    const { href, reachable } = await address(await stateNow());
    if (href.length > LONGEST_LINK) {
      return tell(t("This link would have {length} characters, and {limit} is the most that is safe. Shorten the text.", { length: href.length, limit: LONGEST_LINK }), 8);
    }
    // A browser may refuse the clipboard, as Safari does after a wait.
    const copied = await copy(href).then(() => true, () => false);
    if (!copied) return show(t("Copy link"), el("p", { class: "address" }, href));
    tell(reachable ? t("Link copied.") : t("Link copied. It opens on this machine only."));
  }

  async function showCode() {
    const state = await stateNow();
    let { href, reachable } = await address(state);
    if (href.length > LONGEST_IN_QR) ({ href } = await address({ tab: state.tab, lang: state.lang }));
    const { image } = await ask("qr_code", href);
    show(t("Open this page"), image && el("img", { src: image, alt: href }), el("p", { class: "address" }, href.split("?")[0]),
      !reachable && el("p", { class: "problem" }, t("Only this machine can open it. For a class, start malnun with --host 0.0.0.0 or --share.")));
  }

  function chooseLesson() {
    const found = Object.entries(facts.lessons).filter(([, { tab }]) => tab === shownTab(facts.tabs));
    if (found.length === 1) return lesson.open(found[0][0]);
    show(t("Lesson"), ...found.map(([name, { title }]) =>
      el("p", {}, el("button", { class: "chip", onclick: () => (dialog.close(), lesson.open(name)) }, title[isKorean() ? "ko" : "en"]))));
  }

  function offerFigures() {
    const clear = () => document.querySelectorAll(".save-figure").forEach((button) => button.remove());
    if (document.querySelector(".save-figure")) return clear();
    const tab = shownTab(facts.tabs), figures = [...document.getElementById(tab).querySelectorAll(FIGURES)].filter((each) => each.offsetParent);
    for (const figure of figures) {
      const onclick = () => (clear(), saveAsImage(figure, `malnun-${tab}`));
      figure.append(el("button", { class: "save-figure", onclick }, t("Save this as PNG")));
    }
    document.querySelector(".save-figure")?.focus({ preventScroll: true });
  }

  function present() {
    document.documentElement.classList.toggle("presenting");
    dispatchEvent(new Event("resize"));
    drawBar();
    bar.querySelector("#present").focus();
  }

  function drawBar() {
    const button = (id, label, onclick, more) => el("button", { class: "chip", id, onclick, ...more }, label);
    bar.ariaLabel = t("Classroom tools");
    bar.replaceChildren(
      button("open-lesson", t("Lesson"), chooseLesson, { class: "chip lead" }),
      button("copy-link", t("Copy link"), copyLink),
      button("show-code", "QR", showCode, { "aria-label": t("QR code") }),
      button("save-image", t("Image"), offerFigures),
      button("present", t("Present"), present, { "aria-pressed": String(document.documentElement.classList.contains("presenting")) }));
  }

  function start() {
    links = linksOf(facts, trigger);
    lesson = lessonPanel(facts.lessons, links.follow);
    root.append(bar, status, dialog, lesson.element);
    const query = Object.fromEntries(new URLSearchParams(location.search));
    if (Object.hasOwn(facts.lessons, query.lesson)) lesson.open(query.lesson, (parseInt(query.step) || 1) - 1);
    else links.follow(query, true);
  }

  return (given) => {
    facts = given;
    if (!links) start();
    drawBar();
    lesson.draw();
  };
}
