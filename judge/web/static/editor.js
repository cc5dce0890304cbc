// Ace in the place of the form's textarea. The form stays the truth: the textarea follows the editor, and the file
// input holds a file, whose bytes are sent untouched, for just as long as the editor shows that file unedited.
// A zip, a folder or a notebook is "packed": the editor shows its main file read-only, and it never becomes a draft.

import { alike, bytesOf, choicesName, distinct, fileOf, heldAtLoad, keep, newKey, read, saved, unsent, user, write } from "./drafts.js";
import { showEarlier } from "./earlier.js";
import { droppedFolder, pickedFolder, zipOf } from "./folders.js";
import { complain, follow, submit, tryOut } from "./trying.js";

const form = document.getElementById("editor");
const { source, language, file, csrf, entry } = form.elements;
const { contest, given, maxBytes } = form.dataset;
const quotas = JSON.parse(form.dataset.quotas);
const folder = form.querySelector("[webkitdirectory]");
const status = document.getElementById("draft-status");
const undo = form.querySelector("[data-undo]");
const tryButton = () => form.querySelector("[data-try]"); // It comes and goes with the contest's state.
const extras = ["secret", "words", "style"].map((name) => form.elements[name]).filter(Boolean);
const optionOf = (id) => [...language.options].find(({ value }) => value === id);

const earlier = document.getElementById("earlier");
const SAVED = user ? "Your draft is saved to your account." : "Your draft is saved in this browser.";
const SAVING = "Saving your draft…";

const known = distinct([...JSON.parse(form.dataset.drafts), ...heldAtLoad.filter((draft) => draft.contest === contest)]);
const drafts = Object.fromEntries([...known].reverse().map((draft) => [draft.language, draft])); // The newest of each.
const ownKeys = new Set();
let latest = known[0]?.at ?? 0;
let current, showing, blamed, beforePaste, unsaved, packed;
let opened = 0;

ace.config.set("useStrictCSP", true);
ace.config.set("basePath", "/static/vendor/ace");
const holder = document.createElement("div");
source.after(holder);
source.hidden = true;
const editor = ace.edit(holder, {
  theme: { cssClass: "ace-site" },
  useWorker: false,
  enableKeyboardAccessibility: true,
  textInputAriaLabel: "Your bot's source",
  wrap: true,
  showPrintMargin: false,
  showFoldWidgets: false,
  displayIndentGuides: false,
  newLineMode: "unix",
  fontSize: ".84rem",
});
editor.renderer.setScrollMargin(8, 8);

function say(text, takeBack, label = "Undo") {
  status.textContent = text;
  undo.textContent = label;
  undo.hidden = !takeBack;
  undo.onclick = takeBack;
}

function choose(choices) {
  write(choicesName(contest), { ...read(choicesName(contest)), ...choices });
}

// With `from`, it continues that draft and takes its place. Otherwise the language's draft stays, as an earlier one.
function save(id, { text, name, bytes }, from) {
  const { key, base } = ownKeys.has(from?.key) ? from : { key: newKey(), base: from && { key: from.key, at: from.at } };
  ownKeys.add(key);
  latest = Math.max(Date.now(), latest + 1);
  drafts[id] = { key, base, contest, language: id, at: latest, text, name, bytes };
  return keep(drafts[id]);
}

function attach(draft) {
  const list = new DataTransfer();
  if (packed || draft?.name) list.items.add(packed ?? fileOf(draft));
  file.files = list.files;
}

function display(id, text, sources = []) {
  language.value = id;
  showing = true;
  editor.session.setValue(text);
  showing = false;
  editor.session.setMode(`ace/mode/${optionOf(id).dataset.mode}`);
  editor.setReadOnly(Boolean(packed));
  source.disabled = Boolean(packed);
  entry.replaceChildren(...sources.toSorted().map((path) => new Option(path, path)));
  entry.disabled = entry.parentElement.hidden = sources.length < 2;
}

const starterOf = (id) => ({ language: id, text: optionOf(id).dataset.starter });

function show(id) {
  const draft = drafts[id] ?? starterOf(id);
  [current, packed] = [id, undefined];
  opened++;
  display(id, draft.text);
  source.value = draft.text;
  attach(draft);
  if (draft.name) say(`${draft.name} is sent as it is, unless you edit it.`);
  else if (alike(draft, starterOf(id))) say("This is the starter. Edit it, or drop a file here.");
  else say(user && unsent(contest).some(({ key }) => key === draft.key) ? SAVING : SAVED);
}

function showPacked(chosen, found) {
  packed = chosen;
  display(found.language ?? current, found.text, found.sources);
  entry.value = found.entry ?? "";
  attach();
  const count = found.files > 1 ? `, with its ${found.files.toLocaleString("en")} files` : "";
  say(`${chosen.name} is sent as it is${count}. To change it, open it again.`, () => (complain(""), show(current)), "Back to my draft");
  complain(found.problem);
}

function replace(id, draft, message = "") {
  const old = drafts[id];
  const differs = !old || !alike(old, { ...draft, language: id });
  if (differs) save(id, draft);
  choose({ language: id });
  show(id);
  if (old && differs && !alike(old, starterOf(id))) say(`${message} What you had is under “Earlier drafts”.`.trim(), () => replace(id, old));
  else if (message) say(message);
  listEarlier();
}

async function listEarlier() {
  if (!earlier.open) return;
  const held = unsent(contest); // Read first: one that is sent meanwhile may be in neither list otherwise.
  const stored = await saved(contest).catch(() => null);
  const isOffered = (draft) => optionOf(draft.language) && draft.text.trim() && !alike(draft, starterOf(draft.language));
  const others = distinct([...unsent(contest), ...held, ...(stored ?? [])])
    .filter((draft) => isOffered(draft) && !alike(draft, drafts[current] ?? {}));
  const restore = (draft) => replace(draft.language, draft, "That draft is restored.");
  showEarlier(others, (id) => optionOf(id).text, restore, stored ? "" : "Those in your account cannot be fetched just now.");
}

function blame(line) {
  editor.session.removeMarker(blamed);
  blamed = line && editor.session.addMarker(new ace.Range(line - 1, 0, line - 1, 1), "blamed", "fullLine");
}

// The judge's own reading of a file or a text. Without a response, it is left to the upload.
async function recognise(name, value, main = "") {
  const body = new FormData();
  body.append("csrf", csrf.value);
  body.append("language", current);
  body.append("entry", main);
  body.append(name, value);
  const response = await fetch("/editor/read", { method: "POST", body, redirect: "manual" }).catch(() => null);
  return response?.ok ? response.json() : null;
}

function refuse(message) {
  attach(drafts[current]);
  complain(message);
}

function problemWith(chosen, found) {
  if (found.language && !optionOf(found.language)) return "is in a language that this contest does not take.";
  if (found.files > quotas.files) return `has ${found.files} files, and this contest's limit is ${quotas.files}.`;
  if (found.packed) return found.problem && !found.sources.length ? `cannot be used. ${found.problem}` : "";
  if (chosen.size > maxBytes) return `is larger than this contest's limit of ${Number(maxBytes).toLocaleString("en")} bytes.`;
  return found.text ? "" : "is empty, or is not plain text. Choose the bot's source code.";
}

async function open(chosen, main) {
  complain("");
  const looksPacked = /\.(zip|ipynb)$/i.test(chosen.name);
  if (looksPacked && chosen.size > quotas.upload_mib * 2 ** 20) return refuse(`${chosen.name} is larger than this contest's limit of ${quotas.upload_mib} MiB.`);
  if (looksPacked && !user) return refuse(`Sign up or sign in first, and then open ${chosen.name}.`);
  const own = ++opened;
  let found = { text: "" };
  if (looksPacked || chosen.size <= maxBytes) found = await whileReading(chosen.name, recognise("file", chosen, main));
  const unread = "It could not be read just now: the site is away, or you are signed out.";
  found ??= looksPacked ? { packed: true, sources: [], problem: unread } : { text: await chosen.text().catch(() => "") };
  if (own !== opened) return;
  const problem = problemWith(chosen, found);
  if (problem) return refuse(`${chosen.name} ${problem}`);
  if (found.packed) return showPacked(chosen, found);
  const draft = { text: found.text, name: chosen.name, bytes: await bytesOf(chosen) };
  replace(found.language ?? current, draft, `${chosen.name} is sent as it is, unless you edit it.`);
}

// Meanwhile the form is locked, or Submit would send the draft in the file's place.
async function whileReading(name, reading) {
  const before = status.textContent;
  form.inert = true;
  status.textContent = `Reading ${name}…`;
  try {
    return await reading;
  } finally {
    form.inert = false;
    status.textContent = before;
  }
}

async function openFolder(listing) {
  const zip = await whileReading("the folder", listing.then((listed) => zipOf(listed, quotas))).catch((error) => refuse(error.message));
  if (zip) open(zip);
}

async function followPaste() {
  if (packed) return;
  const [from, old] = [current, beforePaste];
  const id = (await recognise("source", editor.getValue()))?.language;
  if (current !== from || id === from || !optionOf(id)) return;
  const draft = { text: editor.getValue() };
  save(from, old ?? starterOf(from), drafts[from]);
  replace(id, draft, `That looks like ${optionOf(id).text}, so the language has changed.`);
}

editor.on("change", ({ action, lines }) => {
  blame(0);
  if (showing) return;
  // Deleting or pasting over most of the text replaces the draft. Any other change continues it.
  const replaces = action === "remove" && lines.length > 1 && lines.join("\n").length > source.value.length / 2;
  source.value = editor.getValue();
  file.value = "";
  const stored = save(current, { text: source.value }, replaces ? undefined : drafts[current]);
  if (read(choicesName(contest))?.language !== current) choose({ language: current });
  if (user) say(unsaved || SAVING);
  else say(stored ? SAVED : "This browser cannot keep your draft, so keep a copy.");
});
document.addEventListener("drafts:sent", ({ detail: { draft, problem } }) => {
  if (packed || draft.key !== drafts[current]?.key) return;
  const waiting = [SAVING, unsaved].includes(status.textContent);
  unsaved = problem && `Your draft is not saved to your account yet. ${problem}`;
  if (unsaved) say(unsaved);
  else if (waiting && draft.at === drafts[current].at) say(SAVED);
});
editor.on("paste", () => {
  beforePaste = drafts[current];
  setTimeout(followPaste);
});
editor.commands.addCommand({ name: "try", bindKey: { win: "Ctrl-Enter", mac: "Ctrl-Enter|Cmd-Enter" }, exec: () => tryButton()?.click() });

language.addEventListener("change", () => {
  choose({ language: language.value });
  show(language.value);
});
file.addEventListener("change", () => (file.files[0] ? open(file.files[0]) : show(current)));
folder?.addEventListener("change", () => {
  if (folder.files.length) openFolder(Promise.resolve(pickedFolder(folder.files)));
  folder.value = "";
});
entry.addEventListener("change", () => open(packed, entry.value));
form.querySelector("[data-reset]").addEventListener("click", () => replace(current, starterOf(current), "This is the starter again."));
for (const field of extras) field.addEventListener("input", () => choose({ [field.name]: field.value }));
earlier.addEventListener("toggle", listEarlier);

form.addEventListener("submit", (event) => {
  const trying = event.submitter?.matches("[data-try]");
  if (!trying && !packed) return;
  event.preventDefault();
  if (trying) tryOut(form, event.submitter.formAction);
  else submit(form);
});

document.getElementById("bot").addEventListener("click", (event) => {
  const line = Number(event.target.closest("a[href^='#L']")?.hash.slice(2));
  if (!line) return;
  event.preventDefault();
  holder.scrollIntoView({ block: "nearest" });
  editor.gotoLine(line, 0, false);
  editor.focus();
  blame(line);
});

// Anywhere on the page, or a file that just misses the editor would be opened by the browser in its place.
for (const type of ["dragover", "dragleave", "drop"]) {
  const handle = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    form.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    const items = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (items.length > 1 || items[0]?.isDirectory) openFolder(droppedFolder(items));
    else if (event.dataTransfer.files[0]) open(event.dataTransfer.files[0]);
  };
  document.addEventListener(type, handle, true);
}

function start() {
  const [id, text] = [language.value, source.value];
  // On a slow link, the form is in use before this script arrives.
  const [typed, chosen] = [text !== source.defaultValue, file.files[0]];
  const asked = new URLSearchParams(location.search).has("language");
  const choices = read(choicesName(contest)) ?? {};
  for (const field of extras) {
    field.value ||= choices[field.name] ?? "";
    if (field.value) field.closest("details").open = true;
  }
  show(asked ? id : [choices.language, known[0]?.language, id].find(optionOf));
  // After a refusal the draft here is what was sent, and may still have its file.
  if ((typed || given) && editor.getValue() !== text) replace(id, { text }, typed ? "" : `This is ${given}.`);
  if (chosen) open(chosen);
  // A reload must bring the draft back, and neither send the form again nor fetch an old source.
  if (given || asked) history.replaceState(null, "", `/contests/${contest}`);
  follow();
}

start();
