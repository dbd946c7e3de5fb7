// Words that are selected in one of the open row's documents can be put into any of its cells.

import { correct } from "corrections.js";
import { button, byId, element, fill } from "dom.js";
import { valueAt, withValue } from "mending.js";

let open = null;

export function pickFor(record, change) {
  open = record && { record, change };
  offerCells();
}

document.addEventListener("selectionchange", offerCells);
byId("picking").addEventListener("mousedown", (event) => event.preventDefault()); // or the selection would be lost

function offerCells() {
  const words = open && selectedWords();
  byId("picking").hidden = !words || !open.record.views.includes(words.view);
  if (byId("picking").hidden) return;
  const { record, change } = open;
  const buttons = record.type.roles.filter((role) => !role.choices.length).map((role) => {
    const use = () => {
      correct(record, withValue(record, role, valueAt(role, words.view, words.start, words.end)));
      getSelection().removeAllRanges();
      change({ record: record.id, mention: null });
    };
    return button("button", `use ${role.name}`, use, role.name);
  });
  fill(byId("picking"), element("span", "", "Use these words as"), buttons);
}

// Of a selection that runs out of its pane, the part inside.
function selectedWords() {
  const range = getSelection().rangeCount && getSelection().getRangeAt(0).cloneRange();
  const pane = range && [...document.querySelectorAll(".text")].find((one) => one.contains(range.startContainer));
  if (!pane) return null;
  if (!pane.contains(range.endContainer)) range.setEnd(pane, pane.childNodes.length);
  const text = range.toString();
  range.collapse(true);
  range.setStart(pane, 0);
  const start = pane.from + Array.from(range + text.match(/^\s*/)[0]).length;
  return text.trim() && { view: pane.view, start, end: start + Array.from(text.trim()).length };
}
