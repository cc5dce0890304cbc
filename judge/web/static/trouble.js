// When a request of htmx ends in an error page, or in nothing, the page stays as it is and a note says why.

const LOST = "The site cannot be reached. Check your connection, and try again.";
const BROKEN = "The site did not respond properly. Try again in a moment.";
let note;

function tell(text) {
  note?.remove();
  note = Object.assign(document.createElement("div"), { className: "notice bad trouble", role: "alert" });
  const close = Object.assign(document.createElement("button"), { className: "second small", textContent: "Close" });
  close.onclick = () => note.remove();
  note.append(text, close);
  document.querySelector("main").append(note);
}

document.addEventListener("live:reconnected", () => note?.remove());
document.addEventListener("htmx:sendError", () => tell(LOST));
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { status, responseText } = detail.xhr;
  note?.remove();
  if (status < 400) return;
  const page = new DOMParser().parseFromString(responseText, "text/html");
  const said = [...page.querySelectorAll("[data-trouble]")].map((line) => line.textContent.trim());
  // Otherwise it is a form that comes back with its own refusal.
  if (said.length || status >= 500) {
    detail.shouldSwap = false;
    tell(said.join(" ") || BROKEN);
  }
});
