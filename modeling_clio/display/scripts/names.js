// The names under which values are counted and filtered. Each value gets "facets", and all forms of a name one key.

import { fold } from "search.js";

const wordsOf = (key) => key.match(/[\p{L}\p{N}]+/gu) ?? [];

export function nameValues(findings) {
  const missed = findings.views.flatMap((view) => view.entries).flatMap((entry) => entry.missed);
  const values = [...findings.records.flatMap((record) => record.values), ...missed];
  const labels = new Map(values.toReversed().flatMap((value) => value.names.map((name) => [fold(name), name])));
  const keysOf = (ofPlaces) => new Set(values.flatMap((one) => (one.is_place === ofPlaces ? one.names.map(fold) : [])));
  const [people, places] = [keysOf(false), keysOf(true)];
  const fullest = fullestForms(people, places);
  for (const value of values) {
    const keys = value.names.map(fold).map((key) => (value.is_place ? key : fullest.get(key)));
    value.facets = keys.map((key) => ({ key, isName: true }));
    if (keys.length || value.is_vague) continue;
    // Words such as "police" count under their role, or where nothing of their kind has a name.
    const key = fold(value.text);
    value.facets.push({ key, isName: !(value.is_place ? places : people).size && value.number === null });
    if (!labels.has(key)) labels.set(key, value.text);
  }
  findings.labelOf = (facet, key) => (facet === "type" ? findings.types.get(key)?.label : labels.get(key)) ?? key;
}

// A name joins the one longer name that has all its words. If two have them, or it also names a place, it stays apart.
function fullestForms(keys, places) {
  const [fullest, holders] = [new Map(), new Map()];
  for (const key of [...keys].sort((a, b) => wordsOf(b).length - wordsOf(a).length)) {
    const words = wordsOf(key);
    const fitting = (holders.get(words[0]) ?? []).filter((full) => words.every((word) => full.words.includes(word)));
    fullest.set(key, fitting.length === 1 && !places.has(key) ? fitting[0].key : key);
    for (const word of fitting.length ? [] : new Set(words)) {
      if (!holders.has(word)) holders.set(word, []);
      holders.get(word).push({ key, words });
    }
  }
  return fullest;
}
