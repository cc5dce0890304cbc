// The organiser's forms: times in the reader's zone, the chosen game's fields, and checks before sending.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function onTheClock(date) {
  const two = (number) => String(number).padStart(2, "0");
  const day = `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
  return `${day}T${two(date.getHours())}:${two(date.getMinutes())}${date.getSeconds() ? `:${two(date.getSeconds())}` : ""}`;
}

// A form that comes back from the server is already in the zone that it was sent in.
function useOwnZone(field) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!zone) return;
  const { form } = field;
  field.value = zone;
  for (const name of all("[data-zone-name]", form)) name.textContent = zone;
  for (const input of all("[type=datetime-local]", form)) {
    const was = form.elements[`${input.name}.was`].value;
    if (was) input.defaultValue = form.elements[`${input.name}.shown`].value = onTheClock(new Date(was));
  }
}

function showGame(form) {
  const game = form.elements.game?.value;
  if (!game) return;
  for (const group of all("[data-games]", form)) {
    group.hidden = group.disabled = !group.dataset.games.split(" ").includes(game);
  }
  for (const input of all("[data-defaults]", form)) input.placeholder = JSON.parse(input.dataset.defaults)[game];
}

// The server makes the slug in the same way, and also sees that it is free.
function suggestSlug({ elements: { title, slug } }) {
  const words = title.value.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'\u2019]/g, "").match(/[a-z0-9]+/g);
  if (slug) slug.placeholder = words?.join("-").slice(0, 40).replace(/-$/, "") ?? "Made from the title";
}

// Past the site's limit for a request, the response could not hand the form back.
function checkSize(input) {
  const most = Number(input.dataset.most);
  input.setCustomValidity(input.files[0]?.size > most ? `This file is over ${most / 1024} KiB. Choose a smaller one.` : "");
  input.reportValidity();
}

all("[name=zone][data-fresh]").forEach(useOwnZone);
for (const form of all("[data-contest-form]")) {
  const update = () => (showGame(form), suggestSlug(form));
  form.addEventListener("input", update);
  addEventListener("pageshow", update);
}
for (const input of all("[data-most]")) input.addEventListener("change", () => checkSize(input));
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.ask;
  if (question && !confirm(question)) event.preventDefault();
});
document.querySelector("[data-print]")?.addEventListener("click", () => print());
