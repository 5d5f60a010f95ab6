// A contest's page, which keeps itself fresh on a projector and counts down to the start.

import { fetchPage, find } from "./lib/dom.js";

const REFRESH_MS = 2000;

const section = find("#contest");
let readAt = performance.now();

function countDown() {
  const timer = document.getElementById("countdown");
  if (!timer) return;
  // The server says how long is left, since this machine's clock may be wrong.
  const left = Math.max(0, Math.ceil((Number(timer.dataset.ms) - (performance.now() - readAt)) / 1000));
  const days = Math.floor(left / 86400);
  const clock = new Date(left * 1000).toISOString().slice(left < 3600 ? 14 : 11, 19);
  timer.textContent = days ? `${days} d ${clock}` : clock;
}

/** @param {Element} shown */
const scrollers = (shown) => [...shown.querySelectorAll(".sheet, .bracket")];

async function refresh() {
  const inUse = section.querySelector(":focus-visible, :active") || getSelection()?.toString();
  const fresh = document.hidden || inUse ? null : (await fetchPage(location.href))?.getElementById(section.id);
  if (fresh) {
    const scrolled = scrollers(section).map((part) => part.scrollLeft);
    section.replaceChildren(...fresh.childNodes);
    scrollers(section).forEach((part, i) => (part.scrollLeft = scrolled[i] ?? 0));
    section.dataset.state = fresh.dataset.state;
    readAt = performance.now();
    countDown();
  }
  if (section.dataset.state === "open" || section.dataset.state === "running") setTimeout(refresh, REFRESH_MS);
}

countDown();
setInterval(countDown, 250);
setTimeout(refresh, REFRESH_MS);
