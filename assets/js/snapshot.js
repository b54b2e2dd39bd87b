// Saves a part of the page as a PNG file. The browser draws it, from an SVG image that holds a copy of its HTML.

import { el } from "./dom.js";

const SCALE = 2;

const dataUrl = (blob) => new Promise((resolve) => Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result) }).readAsDataURL(blob));

/** An SVG image may fetch nothing, so it carries the page's rules, and the fonts inside them. */
async function styles() {
  const readable = [...document.styleSheets].filter(({ href }) => !href || new URL(href).origin === location.origin);
  const rules = [...new Set(readable.flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText)))];
  const inlined = await Promise.all(rules.map(async (rule) => {
    const [font] = rule.match(/malnun\/fonts\/[\w.-]+/) ?? [];
    return font ? rule.replace(font, await dataUrl(await (await fetch(new URL(font, document.baseURI))).blob())) : rule;
  }));
  return `${inlined.join("")} .save-figure, .modebar { display: none !important } * { animation: none !important; transition: none !important }`;
}

function copyOf(figure) {
  const copy = figure.cloneNode(true), canvases = figure.querySelectorAll("canvas");
  copy.querySelectorAll("canvas").forEach((blank, at) => {
    const { position, left, top, display } = getComputedStyle(canvases[at]), { width, height } = canvases[at].getBoundingClientRect();
    blank.replaceWith(el("img", { src: canvases[at].toDataURL(), style: `position:${position};left:${left};top:${top};display:${display};width:${width}px;height:${height}px` }));
  });
  const fields = figure.querySelectorAll("input");
  copy.querySelectorAll("input").forEach((field, at) => field.setAttribute("value", fields[at].value));
  return copy;
}

export async function saveAsImage(figure, name) {
  const { width, height } = figure.getBoundingClientRect();
  let page = copyOf(figure);
  Object.assign(page.style, { position: "absolute", left: 0, top: 0, width: `${width}px`, height: `${height}px`, margin: 0, outline: "none" });
  // The ancestors come along without their boxes, so that every rule still applies.
  for (let above = figure.parentElement; above; above = above.parentElement) {
    const shell = above.cloneNode(false);
    shell.style.setProperty("display", "contents", "important");
    shell.append(page);
    page = shell;
  }
  page.prepend(el("style", {}, await styles()));
  const html = new XMLSerializer().serializeToString(page), size = `width="${innerWidth}" height="${Math.max(height, innerHeight)}"`;
  const root = `style="font-size:${getComputedStyle(document.documentElement).fontSize}"`;
  const source = `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${root}><foreignObject ${size}>${html}</foreignObject></svg>`;
  const image = el("img", { src: await dataUrl(new Blob([source], { type: "image/svg+xml" })) });
  await image.decode();
  const canvas = el("canvas", { width: Math.ceil(SCALE * width), height: Math.ceil(SCALE * height) }), pen = canvas.getContext("2d");
  pen.fillStyle = getComputedStyle(figure).getPropertyValue("--block-background-fill");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(SCALE, SCALE);
  pen.drawImage(image, 0, 0);
  el("a", { href: canvas.toDataURL(), download: `${name}.png` }).click();
}
