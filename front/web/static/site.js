// What every page has: the theme switch, copy buttons, and lists that keep themselves fresh.

import { fetchPage } from "./lib/dom.js";

const REFRESH_MS = 4000;

document.getElementById("theme")?.addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  document.cookie = `arenad_theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const source = /** @type {Element} */ (button.previousElementSibling);
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // Only a secure page may write to the clipboard.
      getSelection()?.selectAllChildren(source);
      button.textContent = "Selected";
    }
  });
}

for (const section of document.querySelectorAll("[data-refresh]")) {
  setInterval(async () => {
    if (document.hidden || section.contains(document.activeElement)) return;
    const fresh = (await fetchPage(location.href))?.getElementById(section.id);
    if (fresh) section.replaceChildren(...fresh.childNodes);
  }, REFRESH_MS);
}
