// Questions to try on an example passage.

import { el } from "./dom.js";

export function mount(root, { trigger }) {
  const chip = (question) => el("button", { class: "chip", lang: "ko", onclick: () => trigger("select", { question }) }, question);
  return (questions) => root.replaceChildren(...questions.map(chip));
}
