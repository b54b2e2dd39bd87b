// The saved report: everything that the Compare tab shows, on one page that needs no server.

import { modelCards } from "./compare-cards.js";
import { epochsSection } from "./compare-epochs.js";
import { section } from "./compare-format.js";
import { typedSection } from "./compare-typed.js";
import { resultSections } from "./compare.js";
import { el } from "./dom.js";
import { isKorean, t } from "./language.js";
import { withTips } from "./tooltip.js";

const result = JSON.parse(document.querySelector("#result").textContent);
const root = document.querySelector("main");
const { task, typed, epochs, a, b, data } = result;
const names = [a.name, b.name];

function draw(language) {
  document.documentElement.lang = language;
  root.replaceChildren(...[
    el("header", { class: "view-header" },
      el("img", { src: document.querySelector("link[rel=icon]").href, alt: "" }),
      el("h1", {}, "말눈 ", el("span", {}, "malnun")),
      el("p", {}, t("Two {task} checkpoints, compared", { task })),
      el("div", { class: "tools" },
        el("button", { class: "chip", id: "language", onclick: () => draw(isKorean() ? "en" : "ko") }, isKorean() ? "English" : "한국어"))),
    ...resultSections(result),
    typed && typedSection({ task, names, ...typed }, el("span", { class: "note asked", lang: "ko" }, typed.text)),
    epochs.length > 0 && epochsSection({ task, names, epochs, context: typed.context, data: data.name }),
    section(t("Model cards"), "", modelCards([a, b])),
    el("p", { class: "note" }, t("Each interval comes from a paired bootstrap: both models are scored on the same resamples of whole {groups}.", { groups: t(data.resampled) })),
  ].filter(Boolean));
}

root.classList.add("compared");
document.body.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
withTips(root);
draw(navigator.language.startsWith("ko") ? "ko" : "en");
