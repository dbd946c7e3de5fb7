// What the user has said of rows, kept in the browser and laid over the findings.
//
// A correction holds its whole row, so that the row stays even if a later run no longer finds it. One that has no
// type says of a document that it has been checked.

import { nameValues } from "names.js";

let storageKey, findings;
let corrections = new Map();

export let isKept = true;

// "onChange" is for a change made in another tab.
export function loadCorrections(name, onChange) {
  storageKey = `clio corrections ${name}`;
  const load = () => trying(() => (corrections = new Map(JSON.parse(localStorage.getItem(storageKey)))));
  addEventListener("storage", ({ key }) => {
    if (key !== storageKey) return;
    load();
    if (findings) applyCorrections(findings);
    onChange();
  });
  addEventListener("beforeunload", (event) => !isKept && corrections.size && event.preventDefault());
  load();
}

// A browser may refuse storage, or have none left.
function trying(useStorage) {
  try {
    useStorage();
    isKept = true;
  } catch {
    isKept = false;
  }
}

function store(id, correction) {
  if (correction) corrections.set(id, { ...correction, id });
  else corrections.delete(id);
  trying(() => localStorage.setItem(storageKey, JSON.stringify([...corrections])));
  applyCorrections(findings);
  return id;
}

export const forgetCorrections = () => trying(() => localStorage.removeItem(storageKey));

// With no changes, it confirms the row.
export function correct(record, changes = {}) {
  const { type, anchors, views, status, date, values, correction } = record;
  const row = { type: type.name, roles: type.roles.map(({ name }) => name), status, date, values, rejected: false };
  store(correction?.id ?? anchors[0], {
    anchors,
    documents: views.map(({ key }) => key),
    ...correction,
    ...row,
    ...changes,
  });
}

export const undo = (record) => store(record.correction.id, null);

export function addRow(view, type) {
  const row = { type: type.name, roles: [], status: "happened", date: null, values: [], rejected: false };
  let number = 1;
  while (corrections.has(`added${number}`)) number++;
  return store(`added${number}`, { ...row, anchors: [], documents: [view.key] });
}

export const toggleNoEvents = ({ key }) => store(key, !corrections.has(key) && { anchors: [], documents: [key] });

export function applyCorrections(latest) {
  findings = latest;
  const byAnchor = new Map(findings.found.flatMap((record) => record.anchors.map((anchor) => [anchor, record])));
  for (const record of findings.found) Object.assign(record, record.found, { correction: null, rejected: false });
  for (const view of findings.views) Object.assign(view, { added: [], isChecked: view.checked });
  findings.records = [...findings.found];
  for (const correction of corrections.values()) {
    const views = correction.documents.flatMap((key) => findings.viewsByKey.get(key) ?? []);
    const type = findings.types.get(correction.type);
    if (!views.length || (correction.type && !type)) continue;
    for (const view of views) view.isChecked = true;
    const found = correction.anchors.map((anchor) => byAnchor.get(anchor)).find((one) => one && !one.correction);
    if (found || (type && !correction.rejected)) overlay(found ?? added(correction, type, views), correction);
  }
  nameValues(findings);
}

// A role that the schema has gained since keeps what the model found.
function overlay(record, correction) {
  const { status, date, rejected, roles } = correction;
  const own = correction.values
    .filter(({ role }) => record.type.roles.some(({ name }) => name === role))
    .map((value) => ({ ...value, doubtful: false, kept_until: 1 }));
  const values = [...own, ...record.found.values.filter(({ role }) => !roles.includes(role))];
  Object.assign(record, { status, date, values, rejected, correction });
}

// Filters go by mentions, so such a row has a stand-in for one in each of its documents.
function added({ id }, type, views) {
  const empty = { anchors: [], alternatives: [], found: { values: [] }, doubt: 0 };
  // It stays one object, which an open form holds.
  if (!findings.added.has(id)) findings.added.set(id, { ...empty, id, isAdded: true });
  const record = Object.assign(findings.added.get(id), {
    type,
    views,
    reported: views.map((view) => view.written).sort()[0],
  });
  const entry = { type, records: [record], parts: [], missed: [], kept_until: 1, predicted: true, isAdded: true };
  for (const view of views) view.added.push({ ...entry, view, key: `${id} ${view.key}` });
  findings.records.push(record);
  return record;
}

// As local/corrections.py takes them.
export function correctionsToSend() {
  const idOf = (key) => findings.viewsByKey.get(key)?.id ?? null;
  const rows = findings.records
    .filter((record) => record.correction)
    .map((record) => ({
      record: record.isAdded ? null : record.id,
      type: record.type.name,
      documents: record.views.map(({ id }) => id),
      rejected: record.rejected,
      status: record.status,
      date: record.date,
      values: record.values.map(({ role, text, number, document, start, end }) => ({
        role,
        text,
        number,
        document: idOf(document),
        start,
        end,
      })),
    }));
  return { rows, checked: findings.views.filter((view) => view.isChecked).map(({ id }) => id) };
}
