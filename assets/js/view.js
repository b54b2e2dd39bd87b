// Connects a Gradio panel to the module that draws it.
//
// Such a module exports `mount(root, host)`, which builds its DOM and returns `draw(data)`. `draw` is called
// with each new value and whenever the language changes. `host.trigger(event, data)` fires one of the panel's
// Gradio events, and `host.server` holds its server functions.

import { el } from "./dom.js";
import { onLanguageChange } from "./language.js";

export async function attach(name, { element, props, watch, trigger, server }) {
  const { mount } = await import(`./${name}.js`);
  const problem = el("p", { class: "problem", role: "alert", hidden: true });
  const root = el("div", { class: `view view-${name}` });
  element.replaceChildren(problem, root);
  const draw = mount(root, { trigger, server });
  let drawn;

  function update() {
    const data = props.value ? JSON.parse(props.value) : undefined;
    problem.hidden = !data?.error;
    problem.innerHTML = data?.error ?? ""; // Escaped by the server.
    root.classList.toggle("stale", Boolean(data?.error));
    if (data && !data.error) draw((drawn = data));
  }

  watch("value", update);
  onLanguageChange(() => drawn && draw(drawn));
  update();
}
