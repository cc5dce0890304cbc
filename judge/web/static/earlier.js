// The editor's list of drafts that were replaced, or written in another tab.

import { localise } from "./times.js";

const list = document.getElementById("earlier-list");
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

function item(draft, language, restore) {
  const lines = draft.text.trimEnd().split("\n").length;
  const about = create("summary");
  about.append(create("time", { dateTime: new Date(draft.at).toISOString() }), ` · ${draft.name ?? language} · ${lines} line${lines === 1 ? "" : "s"}`);
  const preview = create("details");
  preview.append(about, create("pre", { textContent: draft.text, tabIndex: 0 }));
  const element = create("li");
  element.append(preview, create("button", { type: "button", className: "second small", textContent: "Restore", onclick: () => restore(draft) }));
  return element;
}

export function showEarlier(drafts, nameOf, restore, problem) {
  const note = problem || (drafts.length ? "" : "There are none. A draft that something replaces is kept here.");
  list.replaceChildren(...drafts.map((draft) => item(draft, nameOf(draft.language), restore)));
  if (note) list.append(create("li", { className: "hint", textContent: note }));
  localise(list);
}
