// Builds a guess from taps or keys, and draws it on the board before it is sent. Each request needs the state that the
// last one returned, so moves and requests for help wait in line, and typing goes on meanwhile.

const LONGEST_PRESS = 1000; // In milliseconds. A menu that opens can swallow the release.
const field = () => document.getElementById("guess");
const waiting = []; // Each is { guess }, or { link } with the id of a link. The first is in flight.

let released = Promise.resolve();

// A press whose button is replaced before its release makes no click, so the table is not replaced during one.
document.addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) document.addEventListener(end, () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_PRESS);
  });
});

function markWaiting() {
  for (const square of document.querySelectorAll("button.square")) {
    square.classList.toggle("waiting", waiting.some(({ guess }) => guess === square.value));
  }
}

function drawDraft() {
  const signs = [...(field()?.value.toLowerCase().replaceAll(" ", "") ?? "")];
  const keys = [...document.querySelectorAll("[data-sign]")];
  document.querySelectorAll(".draft .cell").forEach((cell, place) => {
    const key = keys.find(({ value }) => value === signs[place])?.firstElementChild;
    cell.dataset.blank ??= cell.className;
    cell.className = key?.className ?? cell.dataset.blank;
    cell.classList.remove("hit", "near", "miss");
    cell.textContent = signs[place] ?? "";
  });
}

document.addEventListener("input", drawDraft);

document.addEventListener("click", ({ target, detail }) => {
  const key = target.closest("[data-sign], [data-erase]");
  if (!key) return;
  const signs = [...field().value];
  if (key.matches("[data-erase]")) signs.pop();
  else if (signs.length < Number(field().dataset.width)) signs.push(key.value);
  field().value = signs.join("");
  drawDraft();
  // So that Enter sends. Someone who reached the key by keyboard keeps their place.
  if (detail) document.getElementById("send").focus({ preventScroll: true });
});

// Typing works from anywhere. The field does not take the focus by itself, or a phone's keyboard would cover the board.
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (/^(\S|Backspace)$/u.test(key) && !(ctrlKey || metaKey || altKey)) field()?.focus({ preventScroll: true });
});

function show(table) {
  const [typed, focused] = [field().value, document.activeElement.id];
  document.getElementById("table").replaceWith(table);
  if (typed && field()) field().value = typed;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  field()?.setSelectionRange(field().value.length, field().value.length);
  drawDraft();
  markWaiting();
  document.getElementById("said").textContent = [...document.querySelectorAll("[data-said]")].at(-1)?.textContent ?? "";
  document.getElementById("ending")?.focus();
}

function giveUp() {
  const guesses = waiting.splice(0).flatMap(({ guess }) => guess ?? []);
  field().value ||= guesses[0] ?? "";
  drawDraft();
  markWaiting();
  const unsent = guesses.length ? ` Not played: ${guesses.join(", ")}.` : "";
  const textContent = `The Master did not answer.${unsent} That cost you nothing: try again, or reload the page.`;
  Object.assign(document.querySelector(".latest .notice"), { className: "notice bad", role: "alert", textContent });
}

async function fetchTable({ guess, link }) {
  const { form } = field();
  const body = new URLSearchParams({ csrf: form.elements.csrf.value, guess });
  const response = await (link ? fetch(document.getElementById(link).href) : fetch(form.action, { method: "POST", body }));
  if (response.ok) history.replaceState(null, "", response.url);
  return new DOMParser().parseFromString(await response.text(), "text/html").getElementById("table");
}

async function enqueue(request) {
  const isRepeat = waiting.some(({ guess, link }) => guess === request.guess && link === request.link); // A double click.
  if (isRepeat) return;
  waiting.push(request);
  markWaiting();
  if (waiting.length > 1) return;
  while (waiting.length && field()) {
    const table = await fetchTable(waiting[0]).catch(() => null);
    if (!table) return giveUp();
    await released;
    waiting.shift();
    show(table);
  }
}

document.addEventListener("submit", (event) => {
  if (!event.target.closest("#table")) return;
  event.preventDefault();
  const guess = new FormData(event.target, event.submitter).get("guess");
  if (event.target === field().form) field().value = "";
  enqueue({ guess });
});

document.addEventListener("click", (event) => {
  if (!event.target.matches("#fit, #hint") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  enqueue({ link: event.target.id });
});

drawDraft();
