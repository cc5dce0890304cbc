// Keeps what is typed into a form, in this tab, until the site has taken it. So a reload, Back, an error page or
// sending another form loses nothing. Passwords are never kept, and all is forgotten when another user signs in.

const STORE = "typed";
const main = document.querySelector("main");
const reader = main.dataset.reader;
const posted = "posted" in main.dataset;

const ownForms = () => [...document.forms].filter((form) => form.elements.form_id);
const pathOf = (form) => new URL(form.action).pathname;
const isChoice = (field) => field.matches("[type=checkbox], [type=radio]");
const isKept = (field) => field.name && field.matches("textarea, input:not([data-secret], [type=hidden])");

// What the form showed when it was typed in: see forms/stale.py and pages/organise/merge.py.
const guardOf = (form) => form.querySelector("[name=seen], [name=base]") ?? {};

function keyOf(form) {
  return `${pathOf(form)} ${ownForms().filter((other) => pathOf(other) === pathOf(form)).indexOf(form)}`;
}

// `change` gets the stored state, and may edit it. Where storage is off or full, the forms work as they do without it.
function update(change) {
  try {
    const state = JSON.parse(sessionStorage.getItem(STORE)) ?? { reader, forms: {} };
    change(state);
    sessionStorage.setItem(STORE, JSON.stringify(state));
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

// Returns whether the field changed.
function fill(field, value) {
  if (field.type === "file") return false;
  const property = isChoice(field) ? "checked" : "value";
  const wanted = field.type === "radio" ? field.value === value : value;
  if (field[property] === wanted) return false;
  field[property] = wanted;
  return true;
}

function restore(form, { guard, typed }) {
  const fields = [...form.elements].filter((field) => isKept(field) && field.name in typed);
  const changed = fields.filter((field) => fill(field, typed[field.name]));
  const lost = fields.filter((field) => field.type === "file" && typed[field.name] && !field.value);
  if (!changed.length) return;
  const ownGuard = guardOf(form).value;
  guardOf(form).value = guard ?? ownGuard;
  for (const field of [...changed, ...lost]) field.closest("details")?.setAttribute("open", "");
  for (const field of changed) field.dispatchEvent(new Event("input", { bubbles: true }));
  const note = Object.assign(document.createElement("p"), { className: "notice info small" });
  const discard = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: "Discard it" });
  discard.onclick = () => {
    form.reset();
    guardOf(form).value = ownGuard;
    form.dispatchEvent(new Event("input"));
    update((state) => delete state.forms[keyOf(form)]);
    note.remove();
  };
  note.append(`What you typed here was not sent, so it is back. ${lost.length ? "Choose your file again. " : ""}`, discard);
  form.before(note);
}

function restoreAll() {
  let forms = {};
  update((state) => (forms = state.reader === reader ? state.forms : {}));
  for (const form of ownForms()) {
    // The form that was just sent comes back filled in by the site.
    if (forms[keyOf(form)] && !(posted && pathOf(form) === location.pathname)) restore(form, forms[keyOf(form)]);
  }
}

function addShowPassword(field) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link small" });
  const spoken = Object.assign(document.createElement("span"), { className: "spoken", textContent: " password" });
  const show = (shown) => {
    field.type = shown ? "text" : "password";
    button.replaceChildren(shown ? "Hide" : "Show", spoken);
  };
  show(false);
  button.onclick = () => show(field.type === "password");
  // A browser would remember the text of a plain field.
  field.form.addEventListener("submit", () => show(false));
  Object.assign(field, { spellcheck: false, autocapitalize: "none" });
  field.dataset.secret = "";
  const row = Object.assign(document.createElement("div"), { className: "password" });
  const [label, focused] = [field.closest("label"), document.activeElement];
  label.replaceWith(row);
  row.append(label, button);
  focused.focus();
}

update((state) => {
  // A session that has ended leads to an error or the sign-in page, and its user may come back from there.
  const mayReturn = !reader && (posted || location.pathname === "/login");
  if (state.reader !== reader && !mayReturn) Object.assign(state, { reader, forms: {} });
  if (main.querySelector(".notice.good[role=status]")) delete state.forms[state.sent];
  delete state.sent;
});

document.addEventListener("input", ({ target: field }) => {
  if (!reader || !field.form?.elements.form_id || !isKept(field)) return;
  if (field.type === "radio" && !field.checked) return;
  const isAsShown = isChoice(field) ? field.checked === field.defaultChecked : field.value === field.defaultValue;
  update((state) => {
    const typed = { ...state.forms[keyOf(field.form)]?.typed, [field.name]: field.type === "checkbox" ? field.checked : field.value };
    if (isAsShown && !posted) delete typed[field.name]; // The response to a form shows what was typed, not what is stored.
    state.forms[keyOf(field.form)] = { guard: guardOf(field.form).value, typed };
  });
});
document.addEventListener("submit", (event) => {
  if (!event.defaultPrevented && event.target.elements.form_id) update((state) => (state.sent = keyOf(event.target)));
});
document.addEventListener("live:swapped", restoreAll);
addEventListener("DOMContentLoaded", restoreAll);
// A page that Back brings from the browser's memory is a new visit, and sending its forms again is meant.
addEventListener("pageshow", ({ persisted }) => {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  if (persisted) for (const form of ownForms()) form.elements.form_id.value = id;
});
document.querySelectorAll("input[type=password]").forEach(addShowPassword);
