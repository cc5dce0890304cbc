// "Try it" without leaving the editor: sends its form, and follows the try until it has been played.

const FIRST_POLL_MS = 250;
const SLOWEST_POLL_MS = 3000;
const AWAY = "The site did not answer. Your draft is safe, so try again in a moment.";

const result = document.getElementById("trial");
const problem = document.getElementById("problem");
let latest = 0;
let shown;

export function complain(message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: message });
  problem.replaceChildren(...(message ? [notice] : []));
  if (message) problem.scrollIntoView({ block: "nearest" });
}

async function ask(address, options) {
  const response = await fetch(address, { ...options, headers: { "HX-Request": "true" } });
  if (response.status > 500) throw new Error("The site is busy or away."); // A try is then still followed.
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// False if the page is not that of a try.
function show(page) {
  const trial = page.querySelector(".trial");
  if (!trial) return false;
  if (shown !== trial.outerHTML) {
    shown = trial.outerHTML;
    result.replaceChildren(trial);
  }
  return true;
}

// As little as shows the result's first lines, so that the code stays in view.
function reveal() {
  const hidden = result.getBoundingClientRect().top + Math.min(result.offsetHeight, innerHeight * 0.4) - innerHeight;
  if (hidden > 0) scrollBy({ top: hidden });
}

function refuse(page) {
  const alert = page.querySelector("#problem [role=alert], [role=alert]");
  if (!alert) return complain(page.querySelector("[name=password]") ? "You were signed out. Sign in again: your draft is safe." : AWAY);
  problem.replaceChildren(alert);
  problem.scrollIntoView({ block: "nearest" });
}

export async function follow() {
  const own = ++latest;
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(pause * 1.15, SLOWEST_POLL_MS)) {
    const address = result.querySelector("[data-waiting]")?.dataset.waiting;
    if (!address) return;
    await new Promise((resolve) => setTimeout(resolve, pause));
    const page = await ask(address).catch(() => null);
    if (own !== latest) return;
    if (page && !show(page)) {
      result.replaceChildren();
      return refuse(page);
    }
    if (!result.querySelector("[data-waiting]")) reveal();
  }
}

let sending = false;

// A browser cannot be handed a file back. Sent from here, a zip is still in the form after a refusal.
export async function submit(form) {
  if (sending) return;
  sending = true;
  complain("");
  form.inert = true;
  try {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
    if (new URL(response.url).pathname.startsWith("/submissions/")) location.assign(response.url);
    else refuse(new DOMParser().parseFromString(await response.text(), "text/html"));
  } catch {
    complain(AWAY);
  } finally {
    sending = form.inert = false;
  }
}

export async function tryOut(form, address) {
  if (sending) return;
  sending = true;
  complain("");
  try {
    const page = await ask(address, { method: "POST", body: new FormData(form) });
    if (!show(page)) return refuse(page);
    reveal();
    follow();
  } catch {
    complain(AWAY);
  } finally {
    sending = false;
  }
}
