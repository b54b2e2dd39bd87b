// A training run's progress bar and loss curve.

import { el, percent } from "./dom.js";
import { t } from "./language.js";
import { lossPanel } from "./vectors-loss.js";

export function mount(root) {
  const status = el("p", { role: "status" }), bar = el("progress", { max: 1 }), loss = lossPanel(130);
  return ({ file, lines, done, epochs, curve, seconds, words, early }) => {
    if (file) return root.replaceChildren(el("p", { role: "status" }, t("Ready to train on {file}.", { file })));
    root.replaceChildren(status, bar, loss.canvas);
    const values = { lines: lines.toLocaleString("en"), words: words?.toLocaleString("en"), seconds: seconds.toFixed(1), share: percent(done, 0) };
    if (words) {
      status.textContent = early ? t("Stopped early, with vectors for {words} words. They are shown above.", values)
        : t("Learned {words} words in {seconds} s. They are shown above.", values);
    } else status.textContent = epochs ? t("Training: {share}", values) : t("Reading: {lines} lines", values);
    if (epochs) bar.value = done;
    else bar.removeAttribute("value");
    loss.canvas.hidden = !epochs;
    if (epochs) loss.draw(curve, epochs, done * epochs);
  };
}
