// What the filters leave: the mentions, and through them the records and the documents.

import { fold, hasAll, patternsOf } from "search.js";

export const UNDATED = "none";
export const STATUSES = ["happened", "possible", "negated"];

// Each gives the values under which a record counts. A mention goes with its record.
export const FACETS = {
  type: (record) => [record.type.name],
  status: (record) => (record.status ? [record.status] : []),
  role: (record, { score }) => valuesOf(record, score).flatMap((value) => (value.is_place ? [] : value.role)),
  who: (record, { score, role }) =>
    namesOf(record, score, (value) => (role ? value.role === role : !value.is_place), role),
  where: (record, { score }) => namesOf(record, score, (value) => value.is_place),
  when: ({ date, reported }) => [date ?? reported ?? UNDATED],
};
const VERDICTS_SHOWN = { differences: ["missed", "extra"], missed: ["missed"], extra: ["extra"] };

export const valuesOf = (record, score) => record.values.filter((value) => value.kept_until >= score);

function namesOf(record, score, belongs, takesAnyWords) {
  const facets = valuesOf(record, score)
    .filter(belongs)
    .flatMap((value) => value.facets);
  return facets.filter(({ isName }) => isName || takesAnyWords).map(({ key }) => key);
}

// A period is a year, a month or a day, or "FROM..TO", of which either may be left out.
export const endsOf = (period) => (period.includes("..") ? period.split("..", 2) : [period, period]);

// "~" sorts after all that can follow, so that the whole of a year or a month must lie inside.
export function liesIn(date, period) {
  const [from, to] = endsOf(period);
  return date === UNDATED ? period === UNDATED : date >= from && `${date}~` <= `${to}~`;
}

// Of the result, "rows" also has the rejected records, which "records" leaves out.
export function select({ views }, filters) {
  const context = { score: Number(filters.score) || 0, role: filters.role, status: filters.status };
  const judged = views.flatMap((view) => [
    ...view.entries.flatMap((entry) => judgeEntry(entry, context.score, filters.show)),
    ...(Object.hasOwn(VERDICTS_SHOWN, filters.show ?? "") ? [] : view.added),
  ]);
  const patterns = patternsOf(filters.q ?? "", (pattern) => views.some((view) => hasAll(wordsOfView(view), [pattern])));
  const withWords = new Set(patterns.length ? views.filter((view) => hasAll(wordsOfView(view), patterns)) : views);
  // The start of a word always finds a type or a trigger, even where it is also a word of its own.
  const starts = patternsOf(filters.q ?? "", () => false);
  const hasWords = (entry) => {
    const [kind, words] = wordsOfEntry(entry, context.score);
    return patterns.every((pattern, index) => hasAll(kind, [starts[index]]) || hasAll(words, [pattern]));
  };
  const isFound = (entry) =>
    filters.scope === "text" ? withWords.has(entry.view) : entry.view.id === filters.q.trim() || hasWords(entry);
  const found = patterns.length ? judged.filter(isFound) : judged;

  // A facet is counted under all filters but its own, so that its other values stay on offer.
  const chosen = Object.keys(FACETS).filter((name) => filters[name]);
  const passes = (entry, name) =>
    keysOf(entry, name, context).some((key) => (name === "when" ? liesIn(key, filters.when) : key === filters[name]));
  const without = (own) => found.filter((entry) => chosen.every((name) => name === own || passes(entry, name)));
  const entries = without(null);

  const byView = Map.groupBy(entries, (entry) => entry.view);
  const needsEntries = chosen.length > 0 || Boolean(filters.show);
  const showsText = !needsEntries && (!patterns.length || filters.scope === "text" || !entries.length);
  const shown = views.filter((view) => byView.has(view) || (showsText && withWords.has(view)));
  const rows = recordsOf(entries);
  return {
    ...context,
    compared: Boolean(views[0]?.compared),
    patterns,
    entries,
    without,
    rows,
    records: rows.filter(({ record }) => !record.rejected),
    documents: shown.map((view) => ({ view, entries: byView.get(view) ?? [] })),
    withWords,
  };
}

// Each record that these entries mention, with those entries.
export function recordsOf(entries) {
  const records = new Map();
  for (const entry of entries) {
    for (const record of entry.predicted ? entry.records : []) {
      if (!records.has(record)) records.set(record, { record, entries: [] });
      records.get(record).entries.push(entry);
    }
  }
  return [...records.values()];
}

// A mention that lies in no record, such as one that only the gold has, stands in for its own.
export function keysOf({ type, status, time, view, missed, predicted, records }, facet, context) {
  const alone = { type, status, date: time?.value, reported: view.written, values: missed };
  const own = predicted && records.length ? records : [alone];
  const withGold = own.map((record) => (missed.length ? { ...record, values: [...record.values, ...missed] } : record));
  return withGold.flatMap((record) => FACETS[facet](record, context));
}

// A prediction under the lowest score counts as not made, so its gold is missed.
function judge(item, score, compared) {
  const predicted = item.kept_until !== null && item.kept_until >= score;
  const verdict = !compared ? null : !predicted ? "missed" : item.gold ? "matched" : "extra";
  return predicted || item.gold ? [{ ...item, predicted, verdict }] : [];
}

function judgeEntry(original, score, show) {
  const [entry] = judge(original, score, original.view.compared);
  if (!entry) return [];
  entry.parts = entry.parts.flatMap((part) => judge(part, score, entry.view.compared));
  for (const part of entry.parts) if (part.role === null) part.verdict = entry.verdict;
  if (!Object.hasOwn(VERDICTS_SHOWN, show ?? "")) return [entry];
  const isWanted = (item) => VERDICTS_SHOWN[show].includes(item.verdict);
  if (show !== "differences") entry.parts = entry.parts.filter((part) => part.role === null || isWanted(part));
  return isWanted(entry) || entry.parts.some(isWanted) ? [entry] : [];
}

function wordsOfView(view) {
  return (view.words ??= fold([view.id, view.text, ...view.fields.map(([, value]) => value)].join("\n")));
}

function wordsOfEntry({ type, time, parts, records }, score) {
  const triggers = parts.filter((part) => part.role === null).map(({ text }) => text);
  const words = parts.flatMap(({ text, details }) => [text, details.phrase?.text, details.name?.text]);
  // A value that is no mention's argument belongs to them all.
  const values = records
    .flatMap((record) => valuesOf(record, score))
    .flatMap((value) => (value.is_argument ? [] : value.text));
  return [
    [type.name, type.label, ...triggers],
    [time?.text, time?.value, ...words, ...values],
  ].map((own) => fold(own.join("\n")));
}
