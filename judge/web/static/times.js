// Puts every <time> in the reader's zone. Those marked data-relative count down or up.

const SPANS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
const absolute = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const exact = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeStyle: "long" });
const relative = new Intl.RelativeTimeFormat("en");

function fromNow(date) {
  const seconds = (date - Date.now()) / 1000;
  if (seconds <= 0 && seconds > -60) return "just now";
  const [unit, size] = SPANS.find(([, size]) => Math.abs(seconds) >= 2 * size) ?? SPANS.at(-1);
  return relative.format(Math.trunc(seconds / size), unit);
}

export function localise(root, selector = "time[datetime]") {
  for (const time of root.querySelectorAll(selector)) {
    const date = new Date(time.dateTime);
    const text = "relative" in time.dataset ? fromNow(date) : absolute.format(date);
    if (time.textContent !== text) time.textContent = text;
    time.title = exact.format(date);
  }
}

localise(document);
document.addEventListener("htmx:afterSwap", () => localise(document));
setInterval(() => localise(document, "time[data-relative]"), 1000);
document.querySelector("[data-zone]").textContent = `Times are in your zone, ${absolute.resolvedOptions().timeZone}.`;
