// What every page has: the theme switch, copy buttons, lists that keep themselves fresh, and the way back to a match.

import { fetchPage, make } from "./lib/dom.js";

const REFRESH_MS = 4000;
const SEATS_MS = 2000;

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

// A page that comes back from the browser's cache has lost its socket, and perhaps its match.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// The lounge becomes the play page without a load, so a step through the history may change only the address.
addEventListener("popstate", () => {
  const shown = document.getElementById("lounge") ? "/lounge" : document.getElementById("leave") ? "/play" : "";
  if (shown && shown !== location.pathname) location.reload();
});

/** @param {HTMLElement} banner */
async function offerSeats(banner) {
  if (!banner.isConnected) return; // this page has taken the seat
  try {
    const response = document.hidden ? null : await fetch("/seats", { signal: AbortSignal.timeout(REFRESH_MS) });
    /** @type {{id: string, title: string}[] | undefined} */
    const seats = await response?.json();
    const shown = JSON.stringify(seats);
    if (seats && banner.dataset.shown !== shown) {
      banner.dataset.shown = shown;
      banner.replaceChildren(...seats.map(({ id, title }) => {
        const back = make("a", { className: "button small primary", href: `/play?match=${id}` }, "Return to it");
        return make("p", {}, `Your ${title} match is still on. `, back);
      }));
      banner.dispatchEvent(new Event("change"));
    }
  } catch {
    // The connection is down, and the next look will tell.
  }
  setTimeout(() => offerSeats(banner), SEATS_MS);
}

const banner = document.getElementById("seats");
if (banner) offerSeats(banner);
