// Finding words, whatever their case, accents and apostrophes.

import { element } from "dom.js";

const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const PLAIN_ASCII = /[\w .,]/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const LETTER = String.raw`[\p{L}\p{N}]`;

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

export const wholeWords = (text) => `(?<!${LETTER})${escaped(text)}(?!${LETTER})`;

export function fold(text) {
  return text
    .replace(/[‘’‛ʼ´`]/g, "'")
    .replace(/[‐-―−]/g, "-")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u00ad]/g, "")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter]);
}

// One pattern for each word of the query. It finds whole words, so "Oman" is neither "woman" nor "Omani".
// A word that "isKnown" does not know may be half typed, and finds the words that start with it.
export function patternsOf(query, isKnown) {
  const words = fold(query).split(/[\s"“”]+/).map((word) => word.replace(/^['(]+|'s?$|[,;:?!)]+$/g, ""));
  return words.filter(Boolean).map((word) => {
    const letters = escaped(word);
    if (UNSPACED.test(word)) return new RegExp(letters, "gu");
    const whole = new RegExp(`(?<!${LETTER})${letters}(?:'s)?(?!${LETTER})`, "gu");
    return isKnown(whole) ? whole : new RegExp(`(?<!${LETTER})${letters}`, "gu");
  });
}

export const hasAll = (folded, patterns) => patterns.every((pattern) => folded.search(pattern) >= 0);

// Where the patterns match, in code points of the text as it is written.
export function hitsIn(characters, patterns) {
  if (!patterns.length) return [];
  let folded = "";
  const origins = [];
  characters.forEach((character, index) => {
    folded += PLAIN_ASCII.test(character) ? character.toLowerCase() : fold(character);
    while (origins.length < folded.length) origins.push(index);
  });
  origins.push(characters.length);
  return patterns.flatMap((pattern) =>
    [...folded.matchAll(pattern)].map(({ index, 0: { length } }) => ({
      start: origins[index],
      end: Math.max(origins[index + length], origins[index + length - 1] + 1),
    })),
  );
}

export function withHits(text, patterns) {
  const characters = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const { start, end } of hitsIn(characters, patterns).sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    pieces.push(characters.slice(done, start).join(""), element("mark", "hit", characters.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, characters.slice(done).join("")];
}
