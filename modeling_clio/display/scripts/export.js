// The report's table as CSV, in the form that "clio teach" reads.

import { titleOf } from "documents.js";
import { sourcesOf, textOf } from "evidence.js";
import { valuesOf } from "selection.js";

const BEFORE = ["id", "type", "status", "date"];
// Teaching passes over a column whose name starts with "#".
const AFTER = ["evidence", "document_ids", "# sources", "# reported"];
const STARTS_LIKE_FORMULA = /^(?!-\d+(\.\d+)?$)([\t\r\n]|\s*[=+\-@＝＋－＠])/;

export function tableAsCsv({ records }, { rows, documents, score }) {
  const kept = rows.filter(({ record }) => !record.rejected);
  const roles = roleColumns(
    rows.map(({ record }) => record),
    score,
  );
  const lines = kept.map(({ record, entries }) => {
    const sources = sourcesOf({ record, entries });
    const passages = sources.flatMap(({ view, passages }) => passages.map((passage) => textOf(view, ...passage)));
    const evidence = passages.map((text) => text.replace(/\s+/g, " ").trim()).join("\n");
    const cells = roles.map(({ cell }) => cell(record));
    return [
      record.id,
      record.type.name,
      record.status,
      record.date,
      ...cells,
      evidence,
      ...sourceCells(record.views),
      record.reported,
    ];
  });
  // Only a document that the table names is learned from, so one that was checked and has no event gets a line too.
  const withRows = new Set(records.flatMap((record) => (record.rejected ? [] : record.views)));
  const empty = documents.map(({ view }) => view).filter((view) => view.isChecked && !withRows.has(view));
  for (const view of empty)
    lines.push([null, null, "none", null, ...roles.map(() => null), null, ...sourceCells([view]), view.written]);
  const header = [...BEFORE, ...roles.map(({ name }) => name), ...AFTER];
  return `\ufeff${[header, ...lines].map((line) => `${line.map(quoted).join(",")}\r\n`).join("")}`;
}

function sourceCells(views) {
  const links = (view) => view.fields.map(([, value]) => value).filter((value) => /^https?:\/\/\S+$/i.test(value));
  return [
    views.map(({ id }) => id).join("; "),
    views.map((view) => [titleOf(view), ...links(view)].join(" ")).join("\n"),
  ];
}

function roleColumns(records, score) {
  const roles = [...new Set(records.map(({ type }) => type))].flatMap((type) => type.roles);
  const columns = new Map(roles.map(({ name, column }) => [name, column]));
  const free = (name) => ([...columns.values()].includes(name) ? free(`role_${name}`) : name);
  return [...columns].flatMap(([role, name]) => {
    const own = (record) => valuesOf(record, score).filter((value) => value.role === role);
    const number = (record) => own(record).find((value) => value.number !== null)?.number;
    const words = {
      name,
      cell: (record) =>
        own(record)
          .map(({ date, text }) => date ?? text)
          .join("; "),
    };
    return records.some((record) => number(record) !== undefined)
      ? [words, { name: free(`${name}_number`), cell: number }]
      : [words];
  });
}

// No cell becomes a formula.
function quoted(value) {
  const text = String(value ?? "");
  const safe = STARTS_LIKE_FORMULA.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
