// A training run's progress.

import { el } from "./dom.js";
import { t } from "./language.js";

export const mount = (root) => ({ waiting, share, seconds, method, done }) => {
  const values = { seconds: seconds?.toFixed(1) };
  const text = waiting ? t("Check the columns, then press Train.") : done ? t("Trained in {seconds} s.", values)
    : method === "lightgbm" ? t("Searching for good settings: {seconds} s", values) : t("Training: {seconds} s", values);
  root.replaceChildren(el("p", { class: "note", role: "status" }, text),
    waiting || done ? "" : el("progress", { max: 1, value: share || null, "aria-label": text }));
};
