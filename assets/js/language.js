// The catalogue in the browser. Gradio keeps the current language in <html lang>.

const korean = await (await fetch(new URL("../ko.json", import.meta.url))).json();

export const isKorean = () => document.documentElement.lang.startsWith("ko");

/** The text in the current language, with each {name} filled in. */
export function t(english, values = {}) {
  const template = (isKorean() && korean[english]) || english;
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function onLanguageChange(listener) {
  new MutationObserver(listener).observe(document.documentElement, { attributeFilter: ["lang"] });
}
