// A loss curve, drawn in full up to the present and faintly beyond it.

import { t } from "./language.js";
import { disc, fixed, font, path, pointable, surface, write } from "./vectors-canvas.js";

const LEFT = 42, RIGHT = 10, TOP = 10, BOTTOM = 20;

export function lossPanel(height) {
  const { canvas, begin } = surface(t("The loss"));
  let placed = [];

  /** `curve` is a list of [epochs done, loss], and `now` is in epochs too. */
  function draw(curve, epochs, now = epochs) {
    const { pen, width, colours } = begin(() => height);
    const losses = curve.map(([, loss]) => loss), low = Math.min(...losses), high = Math.max(...losses);
    const x = (epoch) => LEFT + (epoch / epochs) * (width - LEFT - RIGHT), floor = height - BOTTOM;
    const y = (loss) => floor - 4 - ((loss - low) / (high - low || 1)) * (floor - 4 - TOP);
    placed = curve.map(([epoch, loss]) => [x(epoch), y(loss), epoch, loss]);
    pen.font = font(12);
    for (const loss of curve.length ? [low, high] : []) {
      path(pen, [[LEFT, y(loss)], [width - RIGHT, y(loss)]], colours.line);
      write(pen, fixed(loss, high < 0.5 ? 3 : 2), LEFT - 6, y(loss), colours.soft, "right");
    }
    write(pen, "0", LEFT, floor + 11, colours.soft);
    write(pen, t("{count} epochs", { count: epochs }), width - RIGHT, floor + 11, colours.soft, "right");
    const past = placed.filter(([, , epoch]) => epoch <= now + 1e-6);
    path(pen, placed, `${colours.neutral}55`, 2);
    path(pen, past, colours.positive, 3);
    path(pen, [[x(now), TOP], [x(now), floor]], colours.neutral);
    if (past.length) disc(pen, ...past.at(-1).slice(0, 2), 4.5, colours.positive);
  }

  pointable(canvas, (pointer) => {
    const [, , epoch, loss] = placed.toSorted((a, b) => Math.abs(a[0] - pointer) - Math.abs(b[0] - pointer))[0] ?? [];
    return epoch && { tip: t("Epoch {epoch}: loss {loss}", { epoch: +epoch.toFixed(2), loss: fixed(loss, 3) }) };
  });
  return { canvas, draw };
}
