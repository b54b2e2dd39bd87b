// Builds elements. Strings become text nodes, so users' text can never become markup.

/** `el("button", { class: "chip", onclick }, "text", child)`. False and null children are left out. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

export const signed = (number, digits = 1) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`;

/** A row of large figures, from [label, value] pairs. */
export const figures = (pairs) =>
  el("dl", { class: "figures" }, pairs.map(([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value))));

/** A legend, from [sample element, label] pairs. */
export const legend = (pairs) =>
  el("ul", { class: "legend" }, pairs.map(([sample, label]) => el("li", {}, sample, label)));

/** Copies text. The clipboard API exists only on HTTPS and localhost, and a classroom's network is neither. */
export async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const box = el("textarea", { style: "position:fixed;opacity:0" }, text);
  document.body.append(box);
  box.select();
  document.execCommand("copy");
  box.remove();
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
