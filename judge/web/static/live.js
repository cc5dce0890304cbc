// Keeps a page up to date. An element with data-live="URL OF EVENTS" and data-stamp makes the page live: when an
// event brings another stamp, the page is fetched again and each [data-part] that has changed is swapped in, by its id.
// It ends when the fetched page is no longer live. Where events do not get through, it polls. With data-due-in="SECONDS"
// a page is fetched again at that time, live or not. While the site cannot be reached, the page says so.

import { localise } from "./times.js";

const POLL_MS = 3000;
const POLLS = 20; // Events are then tried again: the site may only have been restarting.
const FIRST_EVENT_MS = 5000; // A proxy that buffers lets the stream open, and then delivers nothing.
const SILENCE_MS = 20_000; // The site sends something every 15 s.
const FETCH_MS = 15_000;
const DUE_SPREAD_MS = 5000; // So that a class does not ask all at once.

const parts = (page) => [...page.querySelectorAll("[data-part]")];
const liveIn = (page) => page.querySelector("[data-live]")?.dataset;
const shown = new Map(parts(document).map((part) => [part.id, part.innerHTML]));
let live = liveIn(document) && { ...liveIn(document) };
let events, timer, due, fetching, again, dueAt, warning;
let pollsLeft = 0;

function schedule(page) {
  const seconds = page.querySelector("[data-due-in]")?.dataset.dueIn;
  // The response to a form has no URL to fetch again.
  dueAt = seconds && !page.querySelector("[data-posted]") ? Date.now() + 1000 * seconds + 100 + Math.random() * DUE_SPREAD_MS : Infinity;
}

function disconnected() {
  if (warning) return;
  warning = Object.assign(document.createElement("p"), { className: "disconnected", role: "alert" });
  const since = Object.assign(document.createElement("time"), { dateTime: new Date().toISOString() });
  warning.append("Disconnected since ", since, ". This page may be out of date. Trying again…");
  localise(warning);
  document.body.prepend(warning);
}

function connected() {
  if (!warning) return;
  warning.remove();
  warning = undefined;
  pollsLeft = 0;
  start();
  document.dispatchEvent(new Event("live:reconnected"));
}

function swap(page) {
  // Each response has a new form_id, which would make every part with a form look changed.
  const formId = document.querySelector("[name=form_id]")?.value;
  if (formId) for (const field of page.querySelectorAll("[name=form_id]")) field.value = formId;
  for (const part of parts(page)) {
    const old = document.getElementById(part.id);
    // A part that has not changed is left alone, so that what the reader has opened or selected stays.
    if (!old || shown.get(part.id) === part.innerHTML) continue;
    shown.set(part.id, part.innerHTML);
    const focused = old.contains(document.activeElement) && document.activeElement.id;
    const ticked = [...old.querySelectorAll("input[id]:checked, details[id][open]")].map(({ id }) => id);
    old.replaceChildren(...part.childNodes);
    for (const element of ticked.map((id) => document.getElementById(id))) {
      if (element) element[element.matches("details") ? "open" : "checked"] = true;
    }
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    localise(old);
    htmx.process(old);
  }
  document.dispatchEvent(new Event("live:swapped"));
}

function refreshIn(ms) {
  due ??= setTimeout(refresh, ms);
}

async function refresh() {
  clearTimeout(due);
  due = undefined;
  if (fetching) return void (again = true);
  fetching = true;
  try {
    const address = location.href;
    const response = await fetch(address, { redirect: "manual", headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(FETCH_MS) });
    if (response.status >= 500 || response.status === 429) throw new Error("The site is busy or away.");
    if (!response.ok) return location.reload(); // Signed out, most likely: let the site say so.
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (address !== location.href) return void (again = true);
    swap(page);
    live = liveIn(page) && { ...liveIn(page) };
    schedule(page);
    connected();
    if (!live) stop();
  } catch {
    disconnected();
    refreshIn(POLL_MS);
  } finally {
    fetching = false;
    if (again) refreshIn(0);
    again = false;
  }
}

function stop() {
  events?.close();
  clearTimeout(timer);
}

function poll() {
  stop();
  pollsLeft = (pollsLeft || POLLS) - 1;
  timer = setTimeout(() => refresh().then(start), POLL_MS);
}

// A stream that stays silent for so long is given up.
function expectEvent(ms) {
  clearTimeout(timer);
  timer = setTimeout(() => (poll(), refreshIn(0)), ms);
}

function start() {
  stop();
  // A browser has six connections to a site, so a tab in the background must not keep one.
  if (!live || document.hidden) return;
  if (pollsLeft || !window.EventSource) return poll();
  events = new EventSource(live.live);
  let open = false;
  const heard = () => ((open = true), expectEvent(SILENCE_MS));
  expectEvent(FIRST_EVENT_MS);
  events.addEventListener("waiting", heard);
  events.onmessage = ({ data }) => {
    heard();
    if (live && data !== live.stamp) refreshIn(0);
  };
  // The browser reconnects by itself, as it does each time that the site renews the stream.
  events.onerror = () => {
    if (events.readyState === EventSource.CLOSED) poll();
    else if (open) expectEvent(FIRST_EVENT_MS);
    open = false;
  };
}

document.addEventListener("visibilitychange", start);
document.addEventListener("htmx:afterSwap", () => shown.clear());
document.addEventListener("live:refresh", () => refreshIn(0));
for (const change of ["online", "offline"]) addEventListener(change, () => live && refreshIn(0));
setInterval(() => {
  if (document.hidden || Date.now() < dueAt) return;
  dueAt = Infinity;
  refreshIn(0);
}, 500);
addEventListener("pagehide", stop);
addEventListener("pageshow", ({ persisted }) => persisted && start());
schedule(document);
start();
