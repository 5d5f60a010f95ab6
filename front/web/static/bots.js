// The Bots page: uploads by drag and drop, and a rating that closes in.

import { fetchPage, find } from "./lib/dom.js";

const REFRESH_MS = 1000;

/** @param {string} url of a page that lists versions */
async function showVersions(url) {
  const fresh = (await fetchPage(url))?.getElementById("versions");
  if (fresh) find("#versions").replaceChildren(...fresh.childNodes);
}

/** Follows a version that is being rated, but leaves alone what the visitor is about to press. */
async function follow() {
  const busy = document.querySelector("#versions :is(a, button):is(:hover, :focus-visible)");
  if (!document.hidden && !busy && document.querySelector("[data-measuring]")) await showVersions(location.href);
  setTimeout(follow, REFRESH_MS);
}

/** @param {HTMLFormElement} form */
function takeUploads(form) {
  const chooser = find("#file", HTMLInputElement);
  const bar = find("#sending", HTMLProgressElement);
  const verdict = find("#verdict");

  /** @type {(text: string, refused?: boolean) => void} */
  const say = (text, refused = false) => {
    verdict.textContent = text;
    verdict.classList.toggle("refusal", refused);
  };

  /** @param {XMLHttpRequest} request one that has ended */
  const conclude = (request) => {
    bar.hidden = true;
    chooser.value = "";
    if (request.status !== 200) return say(request.responseText || "The upload did not get through. Try again.", true);
    const { version, known, remarks } = JSON.parse(request.responseText);
    say(
      [
        known ? `This is version ${version} again, and it is active.` : `Version ${version} is active.`,
        ...remarks,
      ].join("\n"),
    );
    const url = new URL(location.href);
    url.searchParams.delete("version");
    history.replaceState(null, "", url);
    showVersions(url.href);
  };

  /** @param {File | undefined} file */
  const upload = (file) => {
    if (!file || !bar.hidden) return;
    const options = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    const request = new XMLHttpRequest(); // fetch reports no progress
    request.open("POST", `${form.action}?${options}`);
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.upload.onload = () => say(`Trying ${file.name} in a short match…`);
    request.onloadend = () => conclude(request);
    bar.value = 0;
    bar.hidden = false;
    say(`Sending ${file.name}…`);
    request.send(file);
  };

  chooser.onchange = () => upload(chooser.files?.[0]);
  form.onsubmit = (event) => event.preventDefault();
  // The whole page takes the file, since a near miss would make the browser leave it.
  addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("highlight");
  });
  addEventListener("dragleave", () => form.classList.remove("highlight"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("highlight");
    upload(event.dataTransfer?.files[0]);
  });
}

const form = document.getElementById("upload");
if (form instanceof HTMLFormElement) takeUploads(form);
follow();
