// What the word-vector canvases share: sharp pixels, the page's colours, and labels that do not collide.

import { el } from "./dom.js";
import { showTip } from "./tooltip.js";

export const INPUT = 1, TARGET = 2, NOISE = 4; // Bits of a word's role, as in nlp/vectors/steps.py.

const SHADES = 24;
let cached;

/** The current theme's colours. `shade(x)` is the diverging scale for x from -1 to 1. */
export function palette(element) {
  const dark = document.body.classList.contains("dark");
  if (cached?.dark === dark) return cached;
  const style = getComputedStyle(element);
  const colour = (name) => style.getPropertyValue(name).trim();
  const [positive, negative, paper] = ["--for", "--against", "--vectors-paper"].map(colour);
  const shades = Array.from({ length: 2 * SHADES + 1 }, (_, index) =>
    mix(index < SHADES ? negative : positive, colour("--vectors-zero"), Math.abs(index / SHADES - 1)));
  const [target, noise, changed] = ["--third", "--vectors-noise", "--doubt"].map(colour);
  return (cached = {
    dark, positive, negative, paper, target, noise, changed,
    ink: colour("--vectors-ink"),
    soft: colour("--vectors-soft"),
    line: colour("--vectors-line"),
    neutral: "#8a94a3",
    categories: [positive, negative, target, noise, changed, "#56b4e9"],
    faded: (hex, share) => mix(hex, paper, share), // Not transparent, which Plotly draws wrongly in 3D.
    shade: (x) => shades[Math.round(SHADES * (1 + Math.max(-1, Math.min(1, x))))],
  });
}

function mix(first, second, share) {
  const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(share * channel(first, at) + (1 - share) * channel(second, at)))})`;
}

export function onThemeChange(listener) {
  new MutationObserver(listener).observe(document.body, { attributeFilter: ["class"] });
}

export const font = (size, weight = 500) => `${weight} ${size}px Pretendard, sans-serif`;

export const fixed = (number, digits = 2) => number.toFixed(digits).replace(/^-(?=[0.]+$)/, "").replace("-", "−");

/** A canvas as wide as its parent. `begin(heightFor)` clears it and returns its pen, size and colours. */
export function surface(label) {
  const canvas = el("canvas", { role: "img", "aria-label": label });
  const pen = canvas.getContext("2d");
  function begin(heightFor) {
    const width = canvas.clientWidth, height = Math.round(heightFor(width)), ratio = devicePixelRatio;
    if (canvas.width !== Math.round(width * ratio) || canvas.height !== Math.round(height * ratio)) {
      Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
      canvas.style.height = `${height}px`;
    }
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.clearRect(0, 0, width, height);
    Object.assign(pen, { textBaseline: "middle", globalAlpha: 1, lineJoin: "round" });
    return { pen, width, height, colours: palette(canvas) };
  }
  return { canvas, begin };
}

/** `find(x, y)` returns what is under the pointer, as { word, tip }, and `onWord` is told the word or null. */
export function pointable(canvas, find, onWord = () => {}) {
  const point = (event) => {
    const found = find(event.offsetX, event.offsetY);
    showTip({ getBoundingClientRect: () => new DOMRect(event.clientX, event.clientY - 12, 0, 24) }, found?.tip);
    onWord(found?.word ?? null);
  };
  canvas.addEventListener("pointermove", point);
  canvas.addEventListener("pointerdown", point);
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType === "touch") return; // A tapped word stays lit.
    showTip();
    onWord(null);
  });
}

export function write(pen, text, x, y, colour, align = "left", widest = undefined) {
  Object.assign(pen, { fillStyle: colour, textAlign: align });
  pen.fillText(text, x, y, widest);
}

export function disc(pen, x, y, radius, fill, stroke, thickness = 1) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  if (fill) Object.assign(pen, { fillStyle: fill }).fill();
  if (stroke) Object.assign(pen, { strokeStyle: stroke, lineWidth: thickness }).stroke();
}

export function path(pen, points, colour, thickness = 1) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: colour, lineWidth: thickness }).stroke();
}

/**
 * Returns `claim(spots, width, height)`, which takes the first spot (a box's centre) where a label lies
 * within the bounds and clear of earlier ones. It returns that spot's index, or -1. `claim.reserve` keeps
 * labels off a point.
 */
export function labelSpace(left, top, right, bottom) {
  const taken = [];
  const claim = (spots, width, height) => {
    const index = spots.findIndex(([x, y]) =>
      x - width / 2 >= left && x + width / 2 <= right && y - height / 2 >= top && y + height / 2 <= bottom &&
      taken.every((box) => Math.abs(box.x - x) * 2 >= box.width + width || Math.abs(box.y - y) * 2 >= box.height + height));
    if (index >= 0) taken.push({ x: spots[index][0], y: spots[index][1], width, height });
    return index;
  };
  return Object.assign(claim, { reserve: (x, y, size) => taken.push({ x, y, width: size, height: size }) });
}
