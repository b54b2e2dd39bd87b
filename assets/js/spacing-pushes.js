// Which characters pushed one gap towards a space, and which away from it.

import { el, legend, percent, signed } from "./dom.js";
import { t } from "./language.js";
import { withTips } from "./tooltip.js";

export function mount(root) {
  withTips(root);
  return ({ characters, gap, pushes, probability, typed_push: typedPush, ruled }) => {
    const largest = Math.max(2, ...pushes.map(Math.abs));
    const columns = characters.map((character, i) =>
      el("div", {
        class: `push${i === gap ? " after-gap" : ""}`,
        "data-tip": t("{character}: {push} log-odds", { character, push: signed(pushes[i], 2) }),
      },
        el("i", { class: pushes[i] > 0 ? "for" : "against", style: `--size:${Math.abs(pushes[i]) / largest}` }),
        el("b", { lang: "ko" }, character)));
    const sides = { left: characters[gap - 1], right: characters[gap], chance: percent(probability) };
    const notes = [
      t("Each bar is what the model loses when that character is hidden from it."),
      Math.abs(typedPush) > 0.05 && t("The spaces that you typed push by {push}.", { push: signed(typedPush) }),
      ruled && t("This is only the model's opinion: a rule decides this gap."),
    ];
    root.replaceChildren(
      el("h3", {}, t("A space between {left} and {right}: {chance}", sides)),
      el("p", { class: "note" }, notes.filter(Boolean).join(" ")),
      el("div", { class: "pushes" }, columns),
      legend([
        [el("i", { class: "swatch for" }), `↑ ${t("for a space")}`],
        [el("i", { class: "swatch against" }), `↓ ${t("against it")}`],
      ]));
  };
}
