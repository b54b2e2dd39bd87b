// The page's header: name, device, language, light or dark, and the owner's sign-in.

import { el } from "./dom.js";
import { isKorean, t } from "./language.js";

export function mount(root, { trigger }) {
  let language = new URLSearchParams(location.search).get("lang");
  let started = false;

  async function speak(code, facts) {
    const { changeLocale } = await import(new URL(facts.localeModule, document.baseURI));
    await changeLocale(code);
  }

  function switchLanguage(facts) {
    language = isKorean() ? "en" : "ko";
    const address = new URL(location);
    address.searchParams.set("lang", language);
    history.replaceState(null, "", address);
    speak(language, facts);
  }

  async function signIn(event) {
    event.preventDefault();
    const form = event.target;
    const { ok } = await fetch(new URL("login", document.baseURI), { method: "POST", body: new FormData(form) });
    form.querySelector("output").value = ok ? "" : t("That name or password is wrong.");
    if (ok) trigger("submit");
  }

  const signInForm = () =>
    el("details", { class: "sign-in" },
      el("summary", { class: "chip" }, t("Owner sign-in")),
      el("form", { class: "card", onsubmit: signIn },
        el("label", {}, t("Name"), el("input", { name: "username", autocomplete: "username" })),
        el("label", {}, t("Password"), el("input", { name: "password", type: "password" })),
        el("button", { class: "chip" }, t("Sign in")),
        el("output")));

  return (facts) => {
    // Gradio speaks many languages and malnun two, so any other browser language gets English throughout.
    if (!started) speak((language ? language === "ko" : isKorean()) ? "ko" : "en", facts);
    started = true;
    trigger("select"); // Tells the server's handlers the language.
    document.body.classList.toggle("owner", facts.owner);
    root.replaceChildren(
      el("img", { src: new URL("../icon.svg", import.meta.url), alt: "" }),
      el("h1", {}, "말눈 ", el("span", {}, "malnun")),
      el("p", {}, t("Use Korean language models, and look inside them")),
      el("div", { class: "tools" },
        el("span", { class: "device" }, t("Runs on {device}", facts)),
        facts.signIn && !facts.owner && signInForm(),
        el("button", { class: "chip", id: "language", onclick: () => switchLanguage(facts) },
          isKorean() ? "English" : "한국어"),
        el("button", {
          class: "chip", id: "shade", "aria-label": t("Light or dark"), title: t("Light or dark"),
          onclick: () => document.body.classList.toggle("dark"),
        }, el("i", { class: "half-moon" }))));
  };
}
