// The sortable table of records. Where all have one type, each role has a column.

import { breakable, button, element, figure, fill, isSelecting, withAttributes } from "dom.js";
import { drawEvidence, drawSnippet } from "evidence.js";
import { drawForm } from "mending.js";
import { statusBadge } from "mentions.js";
import { decide, isDoubtful } from "review.js";
import { withHits } from "search.js";
import { valuesOf } from "selection.js";

const MOST_ROLE_COLUMNS = 10;
const DEFAULT_SORT = "-Documents";
const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });
const documentCount = (entries) => new Set(entries.map((entry) => entry.view)).size;

// A column sorts rows by its "key", and draws a row's cell with "cell".
export function columnsOf({ rows, score, role: chosen, patterns }) {
  const values = rows.flatMap(({ record }) => valuesOf(record, score));
  const types = [...new Set(rows.map(({ record }) => record.type))];
  const roles = types.flatMap((type) => type.roles.map(({ name }) => name));
  const byRole = types.length === 1 && new Set(values.map((value) => value.role)).size <= MOST_ROLE_COLUMNS;
  const valueColumn = (id, name, belongs, namesRoles) => {
    const own = ({ record }) => valuesOf(record, score).filter(belongs);
    const key = (row) => own(row).map(({ number, date, text }) => (namesRoles ? text : (number ?? date ?? text)))[0];
    return (
      (values.some(belongs) || (byRole && roles.length <= MOST_ROLE_COLUMNS)) && {
        id,
        name,
        key,
        cell: (row) => drawValues(own(row), namesRoles, patterns),
      }
    );
  };
  const roleColumn = (role) => valueColumn(`role:${role}`, role, (value) => value.role === role, false);
  const valueColumns = byRole
    ? roles.map(roleColumn)
    : [
        chosen && roleColumn(chosen),
        valueColumn("Participants", "Participants", (value) => !value.is_place && value.role !== chosen, true),
        valueColumn("Place", "Place", (value) => value.is_place, false),
      ];
  const dateOf = ({ record }) => record.date ?? record.reported ?? undefined;
  return [
    { id: "Type", key: ({ record }) => record.type.label, cell: ({ record }) => drawType(record, patterns) },
    { id: "Status", key: ({ record }) => record.status ?? undefined, cell: ({ record }) => drawStatus(record) },
    rows.some(dateOf) && { id: "Date", key: dateOf, cell: ({ record }) => drawDate(record) },
    ...valueColumns,
    { id: "Documents", key: (row) => documentCount(row.entries), cell: (row) => figure(documentCount(row.entries)) },
    { id: "Evidence", cell: (row) => drawSnippet(row, patterns) },
  ].filter(Boolean);
}

// "sort" is a column's id, after a minus for descending order. Empty cells come last, and numbers before words.
export function sortRecords(rows, columns, sort) {
  const { column, sign } = orderOf(columns, sort);
  const rank = (key) => (key === undefined ? 2 : typeof key === "number" ? 0 : 1);
  const compare = (a, b) => rank(a) - rank(b) || sign * (rank(a) ? collator.compare(a, b) : a - b);
  return rows
    .map((row) => [column.key(row), row])
    .sort(([a, first], [b, second]) => compare(a, b) || second.entries.length - first.entries.length)
    .map(([, row]) => row);
}

function orderOf(columns, sort = DEFAULT_SORT) {
  const column = columns.find(({ id, key }) => key && id === sort.replace(/^-/, ""));
  return column ? { column, sign: sort.startsWith("-") ? -1 : 1 } : orderOf(columns);
}

export function drawRecords(rows, columns, patterns, state, change) {
  const order = orderOf(columns, state.sort);
  const headings = columns.map(({ id, name = id, key }) => {
    const isSorted = id === order.column.id;
    const sort = (isSorted ? order.sign > 0 : id === "Documents") ? `-${id}` : id;
    const choose = () => change({ sort, rows: null, record: null });
    // A browser leaves a button blank in the headings that it repeats on paper.
    const words = key
      ? [button("", `sort ${id}`, choose, breakable(name)), element("span", "on-paper", breakable(name))]
      : name;
    const heading = element("th", "", words);
    if (isSorted) heading.ariaSort = order.sign > 0 ? "ascending" : "descending";
    return withAttributes(heading, { scope: "col", "data-column": id });
  });
  const bodies = rows.map((row) => drawRecord(row, columns, patterns, state.record === row.record.id, change));
  return element("table", "", element("thead", "", element("tr", "", headings)), bodies);
}

function drawRecord(row, columns, patterns, isOpen, change) {
  const { record } = row;
  const line = element("tr", "record");
  const body = element("tbody", isOpen ? "open" : "", line);
  const redrawLine = () => {
    fill(
      line,
      columns.map(({ id, name = id, cell }) =>
        withAttributes(element("td", "", cell(row)), { "data-column": id, "data-name": name }),
      ),
    );
    Object.assign(line.querySelector("button"), { ariaExpanded: isOpen, title: record.type.name });
    body.classList.toggle("checked", Boolean(record.correction));
    body.classList.toggle("rejected", record.rejected);
  };
  redrawLine();
  line.addEventListener("click", () => {
    if (!isSelecting(line)) change({ record: isOpen ? null : record.id, mention: null });
  });
  body.style.setProperty("--colour", record.type.colour);
  if (isOpen) {
    const form = drawForm(record, { change, redrawLine, decide });
    const cell = element(
      "td",
      "",
      element(
        "div",
        "",
        form,
        drawEvidence(row, patterns, (mention) => change({ mention })),
      ),
    );
    body.append(element("tr", "evidence", withAttributes(cell, { colspan: columns.length })));
  }
  return body;
}

// The whole row takes the click. The button is for the keyboard.
function drawType(record, patterns) {
  const state = record.rejected ? "rejected" : record.correction ? "checked" : isDoubtful(record) && "doubtful";
  const sign =
    state && withAttributes(element("span", `sign ${state}`), { title: state, role: "img", "aria-label": state });
  return button("", `record ${record.id}`, null, element("span", "", withHits(record.type.label, patterns)), sign);
}

const drawStatus = ({ status }) => statusBadge(status) || (status && element("span", "absent", status));
const drawDate = ({ date, reported }) =>
  date ? element("time", "", date) : reported && element("span", "absent", "reported ", element("time", "", reported));

// A head word such as "people" leaves out its number.
function wordsOf({ text, number, date }) {
  if (date) return date;
  return number !== null && /^\p{L}+$/u.test(text) ? `${text} (${figure(number)})` : text;
}

function drawValues(values, namesRoles, patterns) {
  return [...Map.groupBy(values, (value) => value.role)].map(([role, own]) => {
    const texts = own.map((value, rank) => [
      rank && "; ",
      element("bdi", value.doubtful ? "doubtful" : "", withHits(wordsOf(value), patterns)),
    ]);
    return element("div", "", namesRoles && element("small", "", breakable(role), " "), texts);
  });
}
