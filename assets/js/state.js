// What a view knows that no Gradio control does, such as its open lens. Links and lessons read and set it here.

const parts = new Map();
const waiting = new Map(); // Values for views that are not on the page yet.

/** `get` returns text, and nothing for the default. `set` takes that text. */
export function share(name, get, set) {
  parts.set(name, { get, set });
  if (waiting.has(name)) set(waiting.get(name));
  waiting.delete(name);
}

export const readPart = (name) => (parts.has(name) ? parts.get(name).get() : waiting.get(name));

export const writePart = (name, value) => (parts.has(name) ? parts.get(name).set(value) : waiting.set(name, value));

/** JSON from a link, which anyone may have edited. */
export function parsed(text, otherwise) {
  try {
    return JSON.parse(text) ?? otherwise;
  } catch {
    return otherwise;
  }
}
