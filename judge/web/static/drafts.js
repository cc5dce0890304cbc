// The editor's drafts. Each edit is written to this browser at once. A signed-in user's drafts are then sent to the site
// and removed from here. A guest's stay until someone signs in. judge/contests/submissions/drafts.py is the site's side.
//
// A draft is { key, contest, user, language, at, text }, with { name, bytes } while it is a file that has not been
// edited, and { base: { key, at } } if it continues another. Only one tab ever writes under a key.

const SEND_MS = 2000;
const RETRY_MS = 10_000;
const MOST_FOR_A_GUEST = 20;
const PREFIX = "unsent:";

const signOut = document.querySelector("header [data-signs-out]");
export const user = document.querySelector("main").dataset.reader;
const unstorable = new Map(); // What a full or disabled storage refused. It lasts as long as the page.
let timer, leaving;
let sending = Promise.resolve();

export function read(name) {
  try {
    return unstorable.get(name) ?? JSON.parse(localStorage.getItem(name));
  } catch {
    return null;
  }
}

// False if the browser will not keep it.
export function write(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
    unstorable.delete(name);
    return true;
  } catch {
    unstorable.set(name, value);
    return false;
  }
}

function remove(name) {
  unstorable.delete(name);
  if (names("").includes(name)) localStorage.removeItem(name);
}

function names(prefix) {
  let stored = [];
  try {
    stored = Object.keys(localStorage);
  } catch {
    // Storage is disabled.
  }
  return [...new Set([...stored, ...unstorable.keys()])].filter((name) => name.startsWith(prefix));
}

export const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
export const alike = (one, other) => ["language", "text", "name", "bytes"].every((field) => one[field] === other[field]);
const held = () => names(PREFIX).map(read).filter((draft) => draft?.user === user);
export const unsent = (contest) => held().filter((draft) => draft.contest === contest);

// Newest first, without those that a later one repeats or continues.
export function distinct(drafts) {
  const sorted = [...drafts].sort((one, other) => other.at - one.at);
  const repeats = (later, draft) => later.key === draft.key || alike(later, draft);
  const continues = ({ base }, draft) => base?.key === draft.key && base.at >= draft.at;
  return sorted.filter((draft, place) => !sorted.slice(0, place).some((later) => repeats(later, draft) || continues(later, draft)));
}

// False if the browser will not keep it.
export function keep(draft) {
  leaving = false;
  const stored = write(PREFIX + draft.key, { ...draft, user });
  if (user) {
    sendIn(SEND_MS);
    return stored;
  }
  const all = unsent(draft.contest);
  const isCurrent = (each, place, sorted) => place === sorted.findIndex(({ language }) => language === each.language);
  const kept = distinct(all).filter((each, place, sorted) => place < MOST_FOR_A_GUEST || isCurrent(each, place, sorted));
  for (const each of all) if (!kept.includes(each)) remove(PREFIX + each.key);
  return stored;
}

export async function saved(contest) {
  if (!user) return [];
  const response = await fetch(`/contests/${contest}/drafts`, { redirect: "manual" });
  return response.json();
}

function sendIn(ms) {
  timer ??= setTimeout(sendAll, ms);
}

// Resolves to why it was not saved, or to "".
async function send(draft) {
  const body = new FormData();
  const { key, language, at, name = "", base } = draft;
  const fields = { csrf: signOut.elements.csrf.value, key, language, at, name, base_key: base?.key ?? "", base_at: base?.at ?? 0 };
  for (const [field, value] of Object.entries(fields)) body.append(field, value);
  const file = fileOf(draft);
  body.append("file", file, "draft");
  // A browser lets 64 KiB outlive its page.
  const options = { method: "POST", body, redirect: "manual", keepalive: file.size < 30_000 };
  const response = await fetch(`/contests/${draft.contest}/drafts`, options).catch(() => null);
  if (!response || response.status >= 500 || response.status === 429) {
    sendIn(RETRY_MS);
    return "The site cannot be reached.";
  }
  if (response.type === "opaqueredirect") return "You are signed out, or no longer in this contest.";
  if (!response.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.querySelector("[data-trouble]")?.textContent.trim() || "The site refused it.";
  }
  // The next page may have been made before this arrived, and must then still find it here.
  if (!leaving && read(PREFIX + key)?.at === at) remove(PREFIX + key);
  return "";
}

// Resolves to the last problem, or to "". The event "drafts:sent" tells of each draft.
function sendAll() {
  clearTimeout(timer);
  timer = undefined;
  return (sending = sending.then(async () => {
    let last = "";
    for (const draft of user ? held().sort((one, other) => one.at - other.at) : []) {
      const problem = await send(draft);
      document.dispatchEvent(new CustomEvent("drafts:sent", { detail: { draft, problem } }));
      last = problem || last;
    }
    return last;
  }));
}

export async function bytesOf(file) {
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

export function fileOf({ name, bytes, text }) {
  return new File([name ? Uint8Array.from(atob(bytes), (character) => character.charCodeAt(0)) : text], name ?? "");
}

// The editor's language and own case are under this name. The first release kept its drafts there too.
export const choicesName = (contest) => `draft:${contest}:${user}`;
const choicesNames = () => names("draft:").filter((name) => ["", user].includes(name.split(":")[2]));

// What a guest wrote becomes the signed-in user's, so that the next guest does not find it.
function collect() {
  for (const name of choicesNames()) {
    const [, contest, owner] = name.split(":");
    const { drafts, ...choices } = read(name) ?? {};
    for (const [language, draft] of Object.entries(drafts ?? {})) {
      const key = newKey();
      write(PREFIX + key, { ...draft, key, contest, user, language, at: Date.now() - (owner ? 1000 : 0) });
    }
    if (!drafts && owner === user) continue;
    remove(name);
    write(choicesName(contest), { ...read(choicesName(contest)), ...choices });
  }
  for (const name of user ? names(PREFIX) : []) if (read(name)?.user === "") write(name, { ...read(name), user });
}

// Signing out, or deleting the account, first saves what is unsent and then leaves nothing in the browser.
function leave(event) {
  const form = event.target;
  if (!form.matches("[data-signs-out]")) return;
  const forget = () => [...held().map(({ key }) => PREFIX + key), ...choicesNames()].forEach(remove);
  if (!held().length) return forget();
  event.preventDefault();
  event.stopImmediatePropagation();
  sendAll().then((problem) => {
    if (problem && !confirm(`A draft is not saved to your account. ${problem} Go on, and lose it?`)) return;
    forget();
    form.requestSubmit(event.submitter);
  });
}

// Another tab that still shows the user's source follows them out.
const tabs = new BroadcastChannel("account");
tabs.onmessage = ({ data }) => user && data !== user && document.querySelector("#editor, pre.source") && location.reload();
tabs.postMessage(user);

addEventListener("submit", leave, true);
addEventListener("beforeunload", () => void (leaving = true));
addEventListener("online", sendAll);
document.addEventListener("visibilitychange", () => document.hidden && sendAll());
collect();
export const heldAtLoad = held(); // They may be sent and removed before the editor starts.
if (user) sendIn(0);
