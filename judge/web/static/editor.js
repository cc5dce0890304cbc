// Ace in the place of the form's textarea. The form stays the truth: the textarea follows the editor, and the file
// input holds a file, whose bytes are sent untouched, for just as long as the editor shows that file unedited.

import { bytesOf, filesOf, keep, kept, takeFromGuest } from "./drafts.js";
import { complain, follow, tryOut } from "./trying.js";

const form = document.getElementById("editor");
const { source, language, file, csrf } = form.elements;
const { contest, user, given, maxBytes } = form.dataset;
const status = document.getElementById("draft-status");
const undo = form.querySelector("[data-undo]");
const tryButton = form.querySelector("[data-try]");
const extras = ["secret", "words", "style"].map((name) => form.elements[name]).filter(Boolean);
const optionOf = (id) => [...language.options].find(({ value }) => value === id);

const stored = kept(contest, user);
const drafts = stored.drafts;
let current, showing, blamed, beforePaste;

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

function say(text, takeBack) {
  status.textContent = text;
  undo.hidden = !takeBack;
  undo.onclick = takeBack;
}

function save(id, draft) {
  drafts[id] = draft;
  return keep(contest, user, { language: id, drafts: { [id]: draft } });
}

function show(id) {
  const { mode, starter } = optionOf(id).dataset;
  const draft = drafts[id] ?? { text: starter };
  current = language.value = id;
  showing = true;
  editor.session.setValue(draft.text);
  showing = false;
  editor.session.setMode(`ace/mode/${mode}`);
  source.value = draft.text;
  file.files = filesOf(draft);
  if (draft.name) say(`${draft.name} is sent as it is, unless you edit it.`);
  else say(drafts[id] ? "Your draft is saved in this browser." : "This starter already plays. Edit it, or drop a file here.");
}

// Whatever takes the place of a draft can be undone.
function replace(id, draft, message) {
  const old = drafts[id];
  save(id, draft);
  show(id);
  const lost = old && old.text !== draft?.text;
  if (message || lost) say(message || "It replaced an earlier draft.", lost && (() => (save(id, old), show(id))));
}

function blame(line) {
  editor.session.removeMarker(blamed);
  blamed = line && editor.session.addMarker(new ace.Range(line - 1, 0, line - 1, 1), "blamed", "fullLine");
}

// The judge's own reading of a file or a text. Without an answer, it is left to the upload.
async function recognise(name, value) {
  const body = new FormData();
  body.append("csrf", csrf.value);
  body.append("language", current);
  body.append(name, value);
  const response = await fetch("/editor/read", { method: "POST", body }).catch(() => null);
  return response?.ok ? response.json() : null;
}

async function open(chosen) {
  complain("");
  let found, problem;
  if (chosen.size > maxBytes) problem = `is larger than this contest's limit of ${Number(maxBytes).toLocaleString("en")} bytes`;
  else found = (await recognise("file", chosen)) ?? { text: await chosen.text().catch(() => "") };
  if (found && !found.text) problem = "is empty, or is not plain text. Choose the bot's source code";
  else if (found?.language && !optionOf(found.language)) problem = "is in a language that this contest does not take";
  if (problem) {
    file.files = filesOf(drafts[current] ?? {});
    return complain(`${chosen.name} ${problem}.`);
  }
  const draft = { text: found.text, name: chosen.name, bytes: await bytesOf(chosen) };
  replace(found.language ?? current, draft, `${chosen.name} is sent as it is, unless you edit it.`);
}

async function followPaste() {
  const [from, old] = [current, beforePaste];
  const id = (await recognise("source", editor.getValue()))?.language;
  if (current !== from || id === from || !optionOf(id)) return;
  const draft = { text: editor.getValue() };
  save(from, old);
  replace(id, draft, `That looks like ${optionOf(id).text}, so the language has changed.`);
}

editor.on("change", () => {
  blame(0);
  if (showing) return;
  source.value = editor.getValue();
  file.value = "";
  const saved = save(current, { text: source.value });
  say(saved ? "Your draft is saved in this browser." : "This browser cannot keep your draft, so keep a copy.");
});
editor.on("paste", () => {
  beforePaste = drafts[current];
  setTimeout(followPaste);
});
editor.commands.addCommand({ name: "try", bindKey: { win: "Ctrl-Enter", mac: "Ctrl-Enter|Cmd-Enter" }, exec: () => tryButton?.click() });

language.addEventListener("change", () => {
  keep(contest, user, { language: language.value });
  show(language.value);
});
file.addEventListener("change", () => (file.files[0] ? open(file.files[0]) : show(current)));
form.querySelector("[data-reset]").addEventListener("click", () => replace(current, undefined, "This is the starter again."));
for (const field of extras) field.addEventListener("input", () => keep(contest, user, { [field.name]: field.value }));

form.addEventListener("submit", (event) => {
  if (!tryButton || event.submitter !== tryButton) return;
  event.preventDefault();
  tryOut(form, tryButton.formAction);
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
    if (type === "drop" && event.dataTransfer.files[0]) open(event.dataTransfer.files[0]);
  };
  document.addEventListener(type, handle, true);
}

function start() {
  const [id, text] = [language.value, source.value];
  const asked = new URLSearchParams(location.search).has("language");
  for (const field of extras) {
    field.value ||= stored[field.name] ?? "";
    if (field.value) field.closest("details").open = true;
  }
  show(optionOf(stored.language) && !asked ? stored.language : id);
  const guest = user && takeFromGuest(contest);
  if (guest) {
    const others = Object.entries(guest.drafts).filter(([each]) => each !== guest.language && !drafts[each]);
    for (const [each, draft] of others) save(each, draft);
    if (optionOf(guest.language)) replace(guest.language, guest.drafts[guest.language] ?? drafts[guest.language]);
  }
  // After a refusal the draft here is what was sent, and may still have its file.
  if (given && editor.getValue() !== text) replace(id, { text }, `This is ${given}.`);
  // A reload must bring the draft back, and neither send the form again nor fetch an old source.
  if (given || asked) history.replaceState(null, "", `/contests/${contest}`);
  follow();
}

start();
