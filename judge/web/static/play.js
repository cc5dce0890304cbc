// Builds a guess from taps or keys, and draws it on the board before it is sent.

const field = () => document.getElementById("guess");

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

document.addEventListener("click", ({ target }) => {
  const key = target.closest("[data-sign], [data-erase]");
  if (!key) return;
  const signs = [...field().value];
  if (key.matches("[data-erase]")) signs.pop();
  else if (signs.length < Number(field().dataset.width)) signs.push(key.value);
  field().value = signs.join("");
  drawDraft();
});

// Typing works from anywhere. The field does not take the focus by itself, or a phone's keyboard would cover the board.
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (/^(\S|Backspace)$/u.test(key) && !(ctrlKey || metaKey || altKey)) field()?.focus({ preventScroll: true });
});

document.addEventListener("htmx:afterSwap", () => {
  drawDraft();
  document.getElementById("said").textContent = [...document.querySelectorAll("[data-said]")].at(-1)?.textContent ?? "";
  document.getElementById("ending")?.focus();
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    const notice = document.querySelector(".latest .notice");
    if (!notice) return;
    notice.className = "notice bad";
    notice.role = "alert";
    notice.textContent = "The Master did not answer. That cost you nothing: try again, or reload the page.";
  });
}

// A page that says the form is out of date has no table, and would be swapped in as nothing.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status >= 400) {
    detail.shouldSwap = detail.xhr.status === 422;
    detail.isError = !detail.shouldSwap;
  }
});

drawDraft();
