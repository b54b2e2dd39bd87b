// The page's state as a link's query. nlp/ui/links.py names the Gradio controls, and state.js the rest.

import { isKorean } from "./language.js";
import { readPart, writePart } from "./state.js";

const PARTS = { spacing: ["gap"], vectors: ["question", "at"], qa: ["lens"], chat: ["turns", "lens"] };
const UNCHANGED = { __type__: "update" };

export const shownTab = (tabs) => tabs.find((name) => document.getElementById(name)?.offsetParent) ?? tabs[0];

function toText(value, { named }) {
  if (typeof value !== "string") return String(value ?? "");
  const name = Object.keys(named).find((each) => named[each] === value);
  return name ? `@${name}` : value.replace(/^@/, "@@");
}

/** A value that the control would not take becomes its default. */
function fromText(text, { default: usual, choices, range, named }) {
  if (text === undefined) return usual;
  if (range) return Number(text) >= range[0] && Number(text) <= range[1] ? Number(text) : usual;
  if (Array.isArray(usual)) return choices.filter((choice) => text.split(",").includes(choice));
  if (choices) return choices.includes(text) ? text : usual;
  if (typeof usual === "boolean") return text === "true";
  return text.startsWith("@") && Object.hasOwn(named, text.slice(1)) ? named[text.slice(1)] : text.replace(/^@@/, "@");
}

export function linksOf({ tabs, controls }, trigger) {
  let onRead, onWritten, updates, count = 0;
  const own = (tab) => Object.entries(controls).filter(([key]) => key.startsWith(`${tab}.`)).map(([key, facts]) => [key, key.slice(tab.length + 1), facts]);
  window.malnunLinks = {
    read: (keys, values) => onRead(Object.fromEntries(keys.map((key, at) => [key, values[at]]))),
    write: (keys) => (setTimeout(onWritten), keys.map((key) => updates[key] ?? UNCHANGED)),
  };
  const write = (values) => new Promise((resolve) => ([updates, onWritten] = [values, resolve], trigger("submit")));

  /** The open tab's state, without what is at its default. */
  async function read() {
    const tab = shownTab(tabs), values = await new Promise((resolve) => ((onRead = resolve), trigger("input")));
    values[`${tab}.pane`] = document.querySelector(`#${tab} .subtabs > .tab-wrapper [role=tab].selected`)?.dataset.tabId;
    const changed = own(tab).map(([key, name, facts]) => [name, toText(values[key] ?? facts.default, facts), toText(facts.default, facts)]).filter(([, now, usual]) => now !== usual);
    const parts = (PARTS[tab] ?? []).map((name) => [name, readPart(`${tab}.${name}`)]).filter(([, text]) => text);
    return { tab, lang: isKorean() ? "ko" : "en", ...Object.fromEntries([...changed, ...parts]) };
  }

  /** Whatever the state leaves out goes back to its default. On a `fresh` page it is there, or has just been typed over. */
  async function follow({ tab, ...state }, fresh = false) {
    if (!tabs.includes(tab)) return;
    const text = (name) => (Object.hasOwn(state, name) ? String(state[name]) : undefined);
    const wanted = (name) => !fresh || Object.hasOwn(state, name);
    const values = Object.fromEntries(own(tab).filter(([, name]) => wanted(name)).map(([key, name, facts]) => [key, fromText(text(name), facts)]));
    const pane = `${tab}.pane`;
    // Gradio draws a tab when it is first opened, and a control tells of a change only once it is drawn.
    for (const [key, selected] of [["tab", tab], [pane, values[pane]]].filter(([, id]) => id)) {
      await write({ [key]: { ...UNCHANGED, selected } });
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 50)));
    }
    await write({ ...values, [pane]: UNCHANGED, followed: `${tab} ${++count}` });
    for (const name of (PARTS[tab] ?? []).filter(wanted)) writePart(`${tab}.${name}`, text(name) ?? "");
  }

  return { read, follow };
}
