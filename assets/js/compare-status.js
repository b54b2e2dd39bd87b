// The progress of a comparison, with its stop button.

import { count } from "./compare-format.js";
import { el } from "./dom.js";
import { t } from "./language.js";

export function mount(root, { trigger }) {
  // The button outlives each update, or a click that spans one would be lost.
  const [label, bar, stop] = [el("span"), el("progress"), el("button", { class: "chip", onclick: () => trigger("stop") })];
  const row = el("div", { class: "working", hidden: true }, label, bar, stop);
  root.append(row);
  return ({ running, done, total }) => {
    row.hidden = !running;
    label.textContent = total ? `${count(done)} / ${count(total)}` : t("Loading the models");
    stop.textContent = t("Stop");
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  };
}
