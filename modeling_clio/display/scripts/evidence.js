// A record's evidence: a few words for its line, and under it the sentences of its mentions and values.

import { titleOf } from "documents.js";
import { button, element } from "dom.js";
import { charactersOf, drawText } from "marks.js";
import { withHits } from "search.js";

const WORDS_BEFORE = 5;
const WORDS_AFTER = 7;

export const textOf = (view, start, end) => charactersOf(view).slice(start, end).join("");

function sentencesAround(view, { start, end }) {
  const { sentence_starts: starts } = view;
  return [starts.findLast((one) => one <= start) ?? 0, starts.find((one) => one >= end) ?? charactersOf(view).length];
}

// For each of a row's documents, its triggers and the values that it stands by, and the passages that hold them.
export function sourcesOf({ record, entries }) {
  return [...Map.groupBy(entries, (entry) => entry.view)].map(([view, own]) => {
    const values = record.values.filter((value) => value.document === view.key);
    const repeats = (part, value) =>
      value.role === part.role &&
      (value.text.includes(part.text) || part.text.includes(value.text) || value.number === part.details.number);
    const overlaps = (part, value) => value.role === part.role && value.start < part.end && part.start < value.end;
    const supports = (part) =>
      record.values.some((one) => repeats(part, one)) && !values.some((one) => overlaps(part, one));
    const marked = own.map((entry) => ({
      ...entry,
      parts: entry.parts.filter((part) => part.role === null || supports(part)),
    }));
    marked.push({ type: record.type, parts: values });
    const passages = [];
    for (const part of marked.flatMap((entry) => entry.parts).sort((a, b) => a.start - b.start)) {
      const [from, to] = sentencesAround(view, part);
      if (passages.at(-1)?.[1] >= from) passages.at(-1)[1] = Math.max(to, passages.at(-1)[1]);
      else passages.push([from, to]);
    }
    return { view, marked, passages, first: own[0] };
  });
}

// From the mention that says most, or else from a value.
export function drawSnippet(row, patterns) {
  const best = row.entries.reduce((a, b) => (b.parts.length > a.parts.length ? b : a));
  const anchor = best.parts[0] ?? row.record.values.find((value) => value.document === best.view.key);
  if (!anchor) return element("span", "", titleOf(best.view));
  const [from, to] = sentencesAround(best.view, anchor);
  const before = textOf(best.view, from, anchor.start).split(/\s+/);
  const after = textOf(best.view, anchor.end, to).trimEnd().split(/\s+/);
  return [
    before.length > WORDS_BEFORE + 1 && "…",
    withHits(before.slice(-WORDS_BEFORE - 1).join(" "), patterns),
    element("strong", "", withHits(textOf(best.view, anchor.start, anchor.end), patterns)),
    withHits(after.slice(0, WORDS_AFTER + 1).join(" "), patterns),
    after.length > WORDS_AFTER + 1 && "…",
    best.page && element("small", "detail", `page ${best.page}`),
  ];
}

// A row with one document, or with nothing marked, is easier to check against the whole text.
export function drawEvidence(row, patterns, openMention) {
  const sources = sourcesOf(row);
  const items = sources.map(({ view, marked, passages, first: { key, page } }) => {
    const source = button("link", `mention ${key}`, () => openMention(key), titleOf(view));
    const notes = [view.written, page && `page ${page}`].filter(Boolean).map((note) => ` · ${note}`);
    const shown = sources.length > 1 && passages.length ? passages : [undefined];
    return element(
      "li",
      "",
      element("p", "", source, notes),
      shown.map((one) => drawText(view, marked, patterns, one)),
    );
  });
  return element("ol", "", items);
}
