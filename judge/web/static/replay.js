// Shows a replay one step at a time. Without this, all its steps stand one below the other, under a grid's last state.

const replay = document.querySelector(".replay");
const steps = [...replay.querySelectorAll(".step")];
const outline = replay.querySelector(".outline");
const links = [...outline.querySelectorAll("a")];
const slider = replay.querySelector("[type=range]");
const [back, forward] = replay.querySelectorAll("[data-go]");
const squares = [...replay.querySelectorAll(".square")]; // Each place on a grid has one for each look that it takes.
let current = 0;

function show(wanted) {
  current = Math.max(0, Math.min(steps.length - 1, wanted));
  steps.forEach((step, number) => {
    step.hidden = number !== current;
    links[number].ariaCurrent = number === current ? "step" : null;
  });
  for (const square of squares) {
    const hasAppeared = (look) => look && Number(look.dataset.since) <= current;
    square.hidden = !hasAppeared(square) || hasAppeared(square.nextElementSibling);
    square.classList.toggle("current", square.dataset.guess === steps[current].dataset.guess);
  }
  const [box, line] = [outline, links[current]].map((each) => each.getBoundingClientRect());
  outline.scrollTop += Math.min(0, line.top - box.top) + Math.max(0, line.bottom - box.bottom); // The page stays still.
  slider.value = current;
  slider.ariaValueText = steps[current].querySelector("h2").textContent;
  // Not `disabled`, which would drop the keyboard's focus.
  back.ariaDisabled = current === 0;
  forward.ariaDisabled = current === steps.length - 1;
}

function go(wanted) {
  show(wanted);
  history.replaceState(null, "", `#step-${current}`);
  replay.querySelector("[role=status]").textContent = `${slider.ariaValueText}. ${steps[current].querySelector(".move")?.ariaLabel ?? ""}`;
}

function stepOf(address) {
  return Number(/#step-(\d+)$/.exec(address)?.[1] ?? replay.dataset.firstStep);
}

slider.addEventListener("input", () => go(slider.valueAsNumber));
addEventListener("hashchange", () => location.hash.startsWith("#step-") && show(stepOf(location.hash)));

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-go]");
  const link = event.target.closest("a[href^='#step-']");
  if (button) go(current + Number(button.dataset.go));
  if (link) {
    event.preventDefault();
    go(stepOf(link.href));
    slider.scrollIntoView({ block: "nearest" });
  }
});

document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.target === slider || event.altKey || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  go(current + by);
});

show(stepOf(location.hash));
