// A text whose characters are shaded by what each adds to the score. Underlines repeat what the colours say.

import { el, legend, signed } from "./dom.js";
import { t } from "./language.js";

const LEAST_FULL_SHADE = 0.35;

export function className({ names = {} }, label) {
  const name = Object.hasOwn(names, label) ? names[label] : label;
  return name === "negative" ? t("negative") : name === "positive" ? t("positive") : name;
}

export function shadedText(prediction) {
  const { characters, contributions } = prediction;
  const full = contributions.reduce((most, value) => Math.max(most, Math.abs(value)), LEAST_FULL_SHADE);
  const text = el("p", { class: `reasons${characters.length > 80 ? " long" : ""}`, tabindex: 0 });
  let at = 0;
  for (const { segment } of new Intl.Segmenter().segment(characters.join(""))) {
    const value = contributions.slice(at, (at += [...segment].length)).reduce((sum, each) => sum + each, 0);
    const strength = Math.min(Math.abs(value) / full, 1);
    const classes = `${value < 0 ? "against" : "for"}${strength > 0.25 ? " strong" : ""}`;
    const tip = `${signed(value, 3)} → ${className(prediction, value < 0 ? prediction.against : prediction.toward)}`;
    text.append(el("span", { class: classes, style: `--p:${strength.toFixed(2)}`, "data-tip": tip }, segment));
  }
  return text;
}

export const shadingLegend = (prediction) => legend(["for", "against"].map((side) => [
  el("span", { class: "reasons" }, el("span", { class: `${side} strong`, style: "--p:0.8" }, "가")),
  t("pushes toward {name}", { name: className(prediction, side === "for" ? prediction.toward : prediction.against) }),
]));
