// The page's one tooltip, which shows the exact number on hover or tap.

import { el } from "./dom.js";

const tip = el("div", { class: "tooltip", role: "status", hidden: true });
document.body.append(tip);
addEventListener("scroll", () => showTip(), { capture: true, passive: true });

/** Show `text` above `target`. With no text, hide the tooltip. */
export function showTip(target, text) {
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  const box = target.getBoundingClientRect();
  const left = box.left + box.width / 2 - tip.offsetWidth / 2;
  tip.style.left = `${Math.max(6, Math.min(left, innerWidth - tip.offsetWidth - 6))}px`;
  tip.style.top = `${box.top > tip.offsetHeight + 12 ? box.top - tip.offsetHeight - 6 : box.bottom + 6}px`;
}

/** Give tooltips to whatever matches `selector` under `root`: by default, to elements with `data-tip`. */
export function withTips(root, selector = "[data-tip]", textOf = (target) => target.dataset.tip) {
  const show = (event) => {
    const target = event.target.closest(selector);
    showTip(target, target && textOf(target));
  };
  root.addEventListener("mouseover", show);
  root.addEventListener("focusin", show);
  root.addEventListener("mouseleave", () => showTip());
  root.addEventListener("focusout", () => showTip());
}
