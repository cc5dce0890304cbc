// Remembers the two ticked rows while the board is searched, paged and refreshed, and sends them to the head to head.

const form = document.getElementById("picks");
const bar = form.querySelector(".picked");
const status = bar.querySelector("[role=status]");
const hint = status.textContent;
const round = form.elements.round?.value;
const KEY = `picks:${location.pathname}${round ?? ""}`;
let picks = [];

try {
  picks = JSON.parse(sessionStorage.getItem(KEY)) ?? [];
} catch {
  // They then last for this page only.
}

function name({ name }) {
  return Object.assign(document.createElement("bdi"), { textContent: name });
}

function show() {
  for (const box of form.querySelectorAll("[name=pick]")) {
    const pick = picks.find(({ id }) => id === box.id);
    box.checked = Boolean(pick);
    if (pick) pick.value = box.value; // A tick is on the entrant, who may have sent a newer bot.
  }
  const [first, second] = picks.map(name);
  const words = second ? [first, " against ", second] : first ? [first, " against whom? Tick one more."] : [hint];
  const text = words.map((word) => word.textContent ?? word).join("");
  if (status.textContent !== text) status.replaceChildren(...words);
  bar.dataset.count = picks.length;
  bar.querySelector("button").disabled = !second;
}

function choose(chosen) {
  picks = chosen;
  show();
  try {
    sessionStorage.setItem(KEY, JSON.stringify(picks));
  } catch {
    // As above.
  }
}

form.addEventListener("change", ({ target: { id, value, checked, dataset } }) => {
  const others = picks.filter((pick) => pick.id !== id);
  choose(checked ? [...others.slice(0, 1), { id, value, name: dataset.name }] : others);
});

form.addEventListener("reset", () => choose([]));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const query = new URLSearchParams({ first: picks[0].value, second: picks[1].value, set: form.elements.set.value });
  if (round) query.set("round", round);
  choose([]);
  location.assign(`${form.action}?${query}`);
});

// A search that gets no response goes into the page's URL, which live.js fetches until the site is back.
const search = document.querySelector("[role=search]");
for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  search.addEventListener(failure, (event) => {
    event.stopPropagation();
    history.replaceState(history.state, "", `?${new URLSearchParams(new FormData(search))}`);
    document.dispatchEvent(new Event("live:refresh"));
  });
}

document.addEventListener("live:swapped", show);
document.addEventListener("htmx:afterSwap", show);
show();
