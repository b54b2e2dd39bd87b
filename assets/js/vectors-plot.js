// A Plotly map of words in two or three dimensions. It labels as many as fit, and more as one zooms in.

import { el } from "./dom.js";
import { font, labelSpace, palette } from "./vectors-canvas.js";

const SIDES = [["top center", 0, -1], ["middle right", 1, 0], ["middle left", -1, 0], ["bottom center", 0, 1],
  ["top right", 1, -1], ["top left", -1, -1], ["bottom right", 1, 1], ["bottom left", -1, 1]];
const CAMERA = { eye: { x: 0.75, y: -1.6, z: 0.6 }, up: { x: 0, y: 0, z: 1 }, center: { x: 0, y: 0, z: -0.1 } };
/** A lesson covers the foot of the window. */
const roomInWindow = () => innerHeight - (document.body.matches(".in-lesson") ? 410 : 0);

const MARGIN = { l: 30, r: 6, t: 22, b: 30 };

/** Plotly reads tags in text. */
export const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

let loading;
const plotly = () => (loading ??= new Promise((resolve, onerror) => {
  document.head.append(el("script", { src: new URL("../plotly.min.js", import.meta.url), onload: () => resolve(window.Plotly), onerror }));
}));

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => a.map((value) => value / Math.hypot(...a));

function rangeOf(points, axis, focus) {
  const values = points.map((point) => point[axis]), low = Math.min(...values), high = Math.max(...values);
  const span = high - low || 1, room = span * (points.length > 200 ? 0.04 : points.length > 20 ? 0.11 : 0.16);
  return focus ? [focus[axis] - 0.15 * span, focus[axis] + 0.15 * span] : [low - room, high + room];
}

/** From a point to pixels, as Plotly's present axes or camera place it. */
function projector({ xaxis, yaxis, scene }, width, height, solid) {
  const share = (value, [low, high]) => (value - low) / (high - low);
  if (!solid) return ([x, y]) => [share(x, xaxis.range) * width, (1 - share(y, yaxis.range)) * height];
  const [eye, centre, up] = ["eye", "center", "up"].map((name) => ["x", "y", "z"].map((axis) => scene.camera[name][axis]));
  const ahead = unit(centre.map((value, axis) => value - eye[axis])), right = unit(cross(ahead, up)), above = cross(right, ahead);
  const ranges = [scene.xaxis.range, scene.yaxis.range, scene.zaxis.range], focal = height / 2 / Math.tan(Math.PI / 8);
  return (point) => {
    const seen = point.map((value, axis) => share(value, ranges[axis]) - 0.5 - eye[axis]), depth = dot(seen, ahead);
    return [width / 2 + (focal * dot(seen, right)) / depth, height / 2 - (focal * dot(seen, above)) / depth];
  };
}

/**
 * `draw` takes { marks, arrows, titles, ticks, focus }. A mark is { word, point, colour, size, tip } with its label's `type`
 * size, and may be `strong` or labelled `always` or on one `side`. The first are labelled first. An arrow is { from, to, colour, dashed, head }.
 */
export function wordPlot(onWord) {
  const element = el("div", { class: "plot" }), ruler = el("canvas").getContext("2d");
  let current, queue = Promise.resolve();

  function labels(layout) {
    const { marks } = current, solid = marks[0].point.length === 3;
    const width = element.clientWidth - (solid ? 0 : MARGIN.l + MARGIN.r), height = layout.height - (solid ? 0 : MARGIN.t + MARGIN.b);
    const project = projector(layout, width, height, solid), claim = labelSpace(0, 0, width, height);
    const centres = marks.map((mark) => project(mark.point));
    const reserve = (chosen) => marks.forEach((mark, at) => chosen(mark) && claim.reserve(...centres[at], mark.size * 0.7));
    reserve((mark) => mark.always);
    const sides = marks.map((mark, at) => {
      if (!mark.strong && marks[at - 1]?.strong) reserve((each) => each.strong || marks.length < 100);
      if (mark.side) return mark.side;
      ruler.font = font(mark.type, mark.strong ? 700 : 500);
      const [x, y] = centres[at], room = mark.strong ? 3 : marks.length > 200 || solid ? 10 : 5;
      const wide = ruler.measureText(mark.word).width + room, tall = mark.type + room;
      const spots = SIDES.slice(0, mark.strong ? 8 : 4).map(([, dx, dy]) => [x + (dx * (wide + mark.size + 3)) / 2, y + (dy * (tall + mark.size + 1)) / 2]);
      const side = claim(solid ? spots.slice(0, 1) : spots, wide, tall);
      return side < 0 && mark.always ? 3 : side;
    });
    const text = (mark) => (mark.strong ? `<b>${plain(mark.word)}</b>` : plain(mark.word));
    return {
      text: marks.map((mark, at) => (sides[at] < 0 ? "" : text(mark))),
      textposition: solid ? SIDES[0][0] : sides.map((side) => SIDES[Math.max(side, 0)][0]),
    };
  }

  async function paint(figure) {
    const Plotly = await plotly();
    if (!element.clientWidth) return;
    const { marks, arrows = [], titles = [], ticks } = (current = figure), colours = palette(element), solid = marks[0].point.length === 3;
    const points = marks.map((mark) => mark.point);
    const columns = (rows) => Object.fromEntries([..."xyz"].slice(0, solid ? 3 : 2).map((name, axis) => [name, rows.map((row) => row[axis])]));
    const axis = (index) => ({
      range: rangeOf(points, index, !solid && figure.focus), title: { text: titles[index] ?? "", standoff: 4, font: { size: 13 } }, showticklabels: false,
      gridcolor: colours.line, zerolinecolor: colours.line, showspikes: false,
    });
    const flat = arrows.map(({ from, to, colour, dashed, head }) => solid || dashed || !head ? null : {
      x: to[0], y: to[1], ax: from[0], ay: from[1], axref: "x", ayref: "y", text: "",
      arrowcolor: colour, arrowwidth: 3, arrowhead: 2, standoff: 9, startstandoff: 9,
    });
    const named = ticks && {
      range: ticks.range, tickvals: ticks.values, ticktext: ticks.words.map(plain), showticklabels: true, tickfont: { size: 19, weight: 700 },
      zerolinecolor: colours.neutral,
    };
    const layout = {
      width: element.clientWidth, height: Math.max(340, Math.min(560, element.clientWidth * 1.1, roomInWindow())),
      margin: solid ? { l: 0, r: 0, t: 0, b: 0 } : MARGIN, showlegend: false, dragmode: solid ? "turntable" : "pan", hovermode: "closest",
      font: { family: "Pretendard, sans-serif", color: colours.soft }, paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)",
      modebar: { bgcolor: "rgba(0,0,0,0)", color: colours.neutral, activecolor: colours.positive },
      hoverlabel: { bgcolor: "#0f172a", bordercolor: "#64748b", font: { color: "#fff", size: 15, family: "Pretendard, sans-serif" } },
      annotations: flat.filter(Boolean),
      ...(solid ? { scene: { xaxis: axis(0), yaxis: axis(1), zaxis: axis(2), aspectmode: "cube", camera: structuredClone(CAMERA) } }
        : { xaxis: { ...axis(0), ...named }, yaxis: { ...axis(1), visible: !ticks } }),
    };
    const type = solid ? "scatter3d" : "scatter";
    const lines = arrows.filter((_, at) => !flat[at]).map(({ from, to, colour, dashed, head }) => ({
      type, mode: "lines", ...columns([from, to]), hoverinfo: "skip",
      line: { color: colour, width: (head ? 3 : 1.5) * (solid ? 2 : 1), dash: dashed ? "dot" : "solid" },
    }));
    const cones = arrows.filter(({ head }) => solid && head).map(({ from, to, colour }) => ({
      type: "cone", ...columns([to]), ...Object.fromEntries([..."uvw"].map((name, at) => [name, [to[at] - from[at]]])),
      anchor: "tip", sizemode: "raw", sizeref: 0.16, colorscale: [[0, colour], [1, colour]], showscale: false, hoverinfo: "skip",
    }));
    const halo = ["1px 1px", "-1px 1px", "1px -1px", "-1px -1px"].map((offset) => `${offset} 2px ${colours.paper}`).join();
    const words = {
      type, mode: "markers+text", ...columns(points), ...labels(layout),
      hovertext: marks.map((mark) => plain(mark.tip ?? mark.word)), hoverinfo: "text",
      marker: {
        color: marks.map((mark) => mark.colour), size: marks.map((mark) => mark.size), opacity: 1, line: { width: 0 },
        symbol: marks.map((mark) => (mark.hollow ? "circle-open" : "circle")),
      },
      textfont: {
        size: marks.map((mark) => mark.type),
        color: marks.map((mark) => (mark.strong || marks.length > 200 ? colours.ink : colours.soft)),
        ...(solid ? {} : { shadow: halo }),
      },
    };
    await Plotly.newPlot(element, [...lines, ...cones, words], layout, {
      displaylogo: false, scrollZoom: false, displayModeBar: true, // Its default buttons include one that uploads the plot.
      modeBarButtons: [solid ? ["zoom3d", "tableRotation", "resetCameraLastSave3d"] : ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]],
    });
    element.on("plotly_click", ({ points: [{ pointNumber }] }) => current.marks[pointNumber].hollow || onWord(current.marks[pointNumber].word));
    element.on("plotly_relayout", () => setTimeout(() => {
      const { text, textposition } = labels(element.layout);
      Plotly.restyle(element, { text: [text], textposition: [textposition] }, element.data.length - 1);
    }));
  }

  plotly();
  return { element, draw: (figure) => (queue = queue.catch(reportError).then(() => paint(figure))) };
}
