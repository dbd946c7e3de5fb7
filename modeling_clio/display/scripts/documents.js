// One document: its title and fields, and its marked text beside the table of its mentions.

import { addRow, toggleNoEvents } from "corrections.js";
import { button, counted, element, withAttributes } from "dom.js";
import { linkPanes } from "highlight.js";
import { drawText } from "marks.js";
import { drawMentions } from "mentions.js";
import { withHits } from "search.js";

// Any of these could hide a row that is still empty.
const NO_FILTERS = { q: null, type: null, status: null, role: null, who: null, where: null, when: null, show: null };
const isTitle = ([name]) => ["title", "headline"].includes(name.trim().toLowerCase());

export const titleOf = (view) => view.fields.find(isTitle)?.[1] ?? view.id;

export function drawDocument({ view, entries: all }, types, patterns, state, change) {
  const entries = view.compared ? all.filter((entry) => !entry.isAdded) : withValues(all, view);
  const title = view.fields.find(isTitle);
  const fields = title ? [["id", view.id], ...view.fields.filter((field) => field !== title)] : view.fields;
  const heading = withAttributes(element("h3", "", withHits(titleOf(view), patterns)), { dir: "auto" });
  const isReached = state.record && all.some(({ key }) => key === state.mention);
  const back =
    isReached && button("link", "back", () => change({ record: state.record, mention: null }), "← Back to the row");
  const header = element(
    "header",
    "",
    heading,
    fields.map((field) => drawField(field, patterns)),
    element("nav", "", back, drawActions(view, types, change)),
  );
  const table = entries.length ? drawMentions(entries, view.compared, patterns) : explainAbsence(view);
  const panes = element("div", "panes", drawText(view, entries, patterns), element("div", "events", table));
  panes.classList.toggle("compared", view.compared);
  linkPanes(panes);
  const notice = "This document has no prediction: it is only in the gold, so all of its events count as missed.";
  return element(
    "article",
    isReached ? "reached" : "",
    header,
    !view.has_prediction && element("p", "notice", notice),
    panes,
  );
}

// A value that no mention has, as the reader or the user gave it, is shown with its record's first.
function withValues(entries, view) {
  const seen = new Set();
  return entries.map((entry) => {
    const values = entry.records.flatMap((record) => (seen.has(record) ? [] : seen.add(record) && record.values));
    const own = values.filter((value) => value.document === view.key && !value.is_argument);
    const parts = own.map((value) => ({ ...value, predicted: true, details: {}, trees: {} }));
    return { ...entry, parts: [...entry.parts, ...parts] };
  });
}

function drawActions(view, types, change) {
  const add = (type) => change({ record: addRow(view, type), mention: null, ...NO_FILTERS });
  const rows = [...view.entries, ...view.added].flatMap((entry) => entry.records);
  const hasRoom = (type) => !type.per_document || !rows.some((record) => record.type === type);
  const menu = element(
    "select",
    "",
    new Option("Add a row", ""),
    [...types.values()].filter(hasRoom).map(({ name, label }) => new Option(label, name)),
  );
  menu.addEventListener("change", () => add(types.get(menu.value)));
  const toggle = () => {
    toggleNoEvents(view);
    change({});
  };
  const none = button("link", `none ${view.key}`, toggle, view.isChecked ? "✓ Has no events" : "Confirm: no events");
  return [
    !rows.length && types.size > 0 && none,
    menu.length > 1 && withAttributes(menu, { "aria-label": "Add a row" }),
  ];
}

function drawField([name, value], patterns) {
  const words = withHits(value, patterns);
  const isLink = /^https?:\/\/\S+$/i.test(value.trim());
  const link = isLink && withAttributes(element("a", "", words), { href: value, target: "_blank", rel: "noreferrer" });
  return element("span", "", `${name}: `, link || words);
}

function explainAbsence({ entries }) {
  const words = entries.length ? `The filters hide ${counted(entries.length, "mention")}.` : "No events.";
  return element("p", "absent", words);
}
