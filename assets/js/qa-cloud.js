// The word cloud. Python has placed the nouns; a click adds one to the stop list.

import { el } from "./dom.js";
import { t } from "./language.js";
import { showTip, withTips } from "./tooltip.js";

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function mount(root, { trigger }) {
  withTips(root);
  return ({ size, words }) => {
    const noun = ({ noun, count, size, x, y }) => {
      const text = svg("text", { x, y, "font-size": size, opacity: Math.min(1, 0.55 + size / 110), "data-tip": `${noun}: ${count.toLocaleString()}` }, noun);
      text.onclick = () => trigger("select", { noun });
      return text;
    };
    showTip();
    root.replaceChildren(
      el("h3", {}, t("Nouns in the passages")),
      el("p", { class: "note" }, t("Found by Okt, in up to 1,000 passages. Larger means more frequent. Click one to leave it out.")),
      words?.length
        ? svg("svg", { viewBox: `0 0 ${size.join(" ")}`, lang: "ko" }, ...words.map(noun))
        : el("p", { class: "qa-waiting" }, words ? t("No Korean nouns are left.") : t("Counting…")),
    );
  };
}
