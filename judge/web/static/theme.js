// Runs before the first paint, so that a chosen theme does not flash.

document.documentElement.classList.add("js");
try {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
} catch {
  // Storage is blocked: the system's theme holds.
}
