// The marked text: triggers shaded, arguments and times underlined, and the hits of a search.

import { element } from "dom.js";
import { hitsIn } from "search.js";

export const VERDICTS = { matched: "✓", missed: "−", extra: "+" };

// Offsets count code points, and a JavaScript string counts UTF-16 units.
export const charactersOf = (view) => (view.characters ??= Array.from(view.text));

// Each stretch of the pane has "parts": the [entry, part] pairs that cover it.
export function drawText(view, entries, patterns, [from, to] = [0, charactersOf(view).length]) {
  const characters = charactersOf(view);
  const marks = marksOf(entries).filter((mark) => from <= mark.start && mark.end <= to);
  const hits = hitsIn(characters.slice(from, to), patterns).map((hit) => ({
    start: from + hit.start,
    end: from + hit.end,
    isHit: true,
  }));
  const pane = Object.assign(element("div", "text"), { dir: "auto", view, from });
  pane.style.setProperty("--lanes", Math.max(1, assignLanes(marks)));
  const opening = Map.groupBy([...marks, ...hits], (mark) => mark.start);
  const cuts = new Set([from, to, ...[...marks, ...hits].flatMap((mark) => [mark.start, mark.end])]);
  let open = [];
  [...cuts].sort((a, b) => a - b).forEach((start, index, sorted) => {
    const end = sorted[index + 1];
    if (end === undefined) return;
    open = [...(opening.get(start) ?? []), ...open].filter((mark) => mark.end > start);
    const covering = open.filter((mark) => !mark.isHit);
    const text = characters.slice(start, end).join("");
    const piece = covering.length < open.length ? element("mark", "hit", text) : text;
    pane.append(covering.length ? drawStretch(piece, covering, end) : piece);
  });
  return pane;
}

// One mark per span and label, however many mentions share it.
function marksOf(entries) {
  const marks = new Map();
  for (const entry of entries) {
    for (const part of entry.time ? [...entry.parts, entry.time] : entry.parts) {
      const { start, end, role, verdict } = part;
      const label = (verdict ? `${VERDICTS[verdict]} ` : "") + labelOf(entry, part);
      const key = JSON.stringify([start, end, role, label]);
      if (!marks.has(key)) {
        const colour = part === entry.time ? "var(--faint)" : verdict ? `var(--${verdict})` : entry.type.colour;
        marks.set(key, { start, end, isTrigger: role === null, colour, label, parts: [] });
      }
      marks.get(key).parts.push([entry, part]);
    }
  }
  return [...marks.values()].sort((a, b) => a.end - b.end || b.start - a.start);
}

function labelOf({ type, status, time }, part) {
  if (part === time) return time.value ?? "Time";
  return part.role ?? (status && status !== "happened" ? `${type.label} · ${status}` : type.label);
}

// Arguments that overlap are underlined at different depths, the inner one nearest to the text.
function assignLanes(marks) {
  const laneEnds = [];
  for (const mark of marks.filter((mark) => !mark.isTrigger)) {
    const free = laneEnds.findIndex((end) => end <= mark.start);
    mark.lane = free < 0 ? laneEnds.length : free;
    laneEnds[mark.lane] = mark.end;
  }
  return laneEnds.length;
}

// A stretch of text that the same marks cover throughout, followed by the labels of those that end with it.
function drawStretch(piece, covering, end) {
  const stretch = element("mark", "span", piece);
  const underlines = covering.filter((mark) => !mark.isTrigger);
  const depth = Math.max(-1, ...underlines.map((mark) => mark.lane));
  const layers = underlines.map(
    ({ colour, lane }) => `linear-gradient(${colour} 0 0) 0 calc(100% - ${4 * (depth - lane)}px) / 100% 2px no-repeat`,
  );
  const trigger = covering.find((mark) => mark.isTrigger);
  if (trigger) {
    stretch.classList.add("trigger");
    layers.push(`color-mix(in srgb, ${trigger.colour} 17%, transparent)`);
  }
  stretch.style.setProperty("--layers", layers.join(", "));
  stretch.style.paddingBottom = `${3 + 4 * Math.max(depth, 0)}px`;
  for (const mark of covering.filter((mark) => mark.end === end)) {
    const label = element("small", mark.isTrigger ? "type" : "role");
    label.dataset.label = mark.label; // drawn by CSS, so that copying the text leaves it out
    label.style.setProperty("--colour", mark.colour);
    stretch.append(label);
  }
  stretch.parts = covering.flatMap((mark) => mark.parts);
  stretch.title = [...new Set(stretch.parts.map(([entry]) => entry.type.name))].join("\n");
  return stretch;
}
