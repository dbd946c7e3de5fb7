// The form in which an open row is confirmed, rejected or mended.

import { correct, undo } from "corrections.js";
import { breakable, button, element, withAttributes } from "dom.js";
import { charactersOf } from "marks.js";
import { wholeWords } from "search.js";
import { STATUSES } from "selection.js";

const DATE = /^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$/;
const ONE_PLAIN_NUMBER = /^[^\d-]*?(\d{1,3}(?:,\d{3})*|\d+)(\.\d+)?(?: \D*)?$/;
const SCALED = /hundred|thousand|illion|dozen|lakh|crore|half|\b(k|m|mn|bn|tn)\b/i;

export const isDate = (text) => DATE.test(text) && new Date(text).toISOString().startsWith(text);
const valuesIn = (values, role) => values.filter((value) => value.role === role.name);

// While the user types, only "redrawLine" is called, so that the field stays under their hands.
export function drawForm(record, { change, redrawLine, decide }) {
  const mend = (changes, redraw = () => change({})) => {
    correct(record, changes);
    redraw();
  };
  const status = element(
    "select",
    "",
    !record.status && new Option("not stated", ""),
    STATUSES.map((one) => new Option(one)),
  );
  status.value = record.status ?? "";
  status.addEventListener("change", () => mend({ status: status.value || null }));
  const date = field("Date", record.date ?? "", change, (text) => {
    date.ariaInvalid = Boolean(text) && !isDate(text);
    if (date.ariaInvalid === "false") mend({ date: text || null }, redrawLine);
  });
  date.placeholder = "YYYY-MM-DD, YYYY-MM or YYYY";
  const cells = record.type.roles.map((role) => {
    const own = valuesIn(record.values, role);
    const input = field(role.name, own.map(({ text }) => text).join("; "), change, (text) => {
      const texts = text.split(";").map((one) => one.trim());
      input.ariaInvalid = role.choices.length > 0 && texts.some((one) => one && !role.choices.includes(one));
      mend(
        withCell(
          record,
          role,
          texts.filter(Boolean).map((one) => valueOf(record, role, one)),
        ),
        redrawLine,
      );
    });
    input.classList.toggle(
      "doubtful",
      own.some((value) => value.doubtful),
    );
    const offers = offersFor(record, role).map((value) =>
      button("alternative", `pick ${role.name} ${value.text}`, () => mend(withValue(record, role, value)), value.text),
    );
    return line(breakable(role.name), input, offers);
  });
  const forget = () => {
    undo(record);
    change({});
  };
  const actions = [
    button("button", "confirm", () => decide(record, false), "Confirm ", element("kbd", "", "Y")),
    button("button", "reject", () => decide(record, true), "Reject ", element("kbd", "", "X")),
    button("link undo", "undo", forget, record.isAdded ? "Remove" : "Undo"),
  ];
  return element(
    "div",
    "mending",
    cells,
    line("Date", date),
    line("Status", withAttributes(status, { "aria-label": "Status of the row", "data-key": "status" })),
    line(
      "",
      element("div", "actions", actions),
      element("small", "absent", "Type, pick, or select words in the text."),
    ),
  );
}

const line = (name, ...controls) => [element("span", "absent", name), element("div", "", controls)];

function field(name, value, change, onInput) {
  const input = Object.assign(element("input"), { value, dir: "auto", placeholder: "not stated", autocomplete: "off" });
  input.addEventListener("input", () => onInput(input.value.trim()));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault(); // or Enter would go on to press the row's button
    change({});
    document.querySelector(".open .record button")?.focus({ preventScroll: true });
  });
  return withAttributes(input, { "aria-label": name, "data-key": `cell ${name}` });
}

const knownValues = (record, role) =>
  valuesIn([...record.values, ...record.found.values, ...record.alternatives], role);

function offersFor(record, role) {
  const texts = new Set([...knownValues(record, role).map(({ text }) => text), ...role.choices]);
  for (const { text } of valuesIn(record.values, role)) texts.delete(text);
  return [...texts].map((text) => valueOf(record, role, text));
}

const withCell = (record, role, own) => ({
  values: [...record.values.filter((one) => one.role !== role.name), ...own],
});

export function withValue(record, role, value) {
  const kept = role.several ? valuesIn(record.values, role).filter(({ text }) => text !== value.text) : [];
  return withCell(record, role, [...kept, value]);
}

// Typed words lead to their first place in the row's documents, if they have one.
function valueOf(record, role, text) {
  const known = knownValues(record, role).find((value) => value.text === text);
  if (known) return known;
  const words = new RegExp(wholeWords(text), "u");
  const view = record.views.find((one) => words.test(one.text));
  if (!view) return newValue(role, text);
  const start = Array.from(view.text.slice(0, view.text.search(words))).length;
  return valueAt(role, view, start, start + Array.from(text).length);
}

export function valueAt(role, view, start, end) {
  const text = charactersOf(view).slice(start, end).join("").replace(/\s+/g, " ");
  return { ...newValue(role, text), document: view.key, start, end };
}

function newValue({ name, kind, is_place }, text) {
  const names = kind === "text" && /^\p{Lu}/u.test(text) ? [text] : [];
  const digits = kind !== "date" && !names.length && !SCALED.test(text) && ONE_PLAIN_NUMBER.exec(text);
  const number = digits ? Number(digits[1].replaceAll(",", "") + (digits[2] ?? "")) : null;
  return { role: name, text, number, names, is_place, is_vague: false, document: null, start: null, end: null };
}
