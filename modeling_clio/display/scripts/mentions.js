// The table of a document's mentions. Like a stretch of its text, each row has "parts": its [entry, part] pairs.

import { breakable, element, figure, withAttributes } from "dom.js";
import { VERDICTS } from "marks.js";
import { withHits } from "search.js";

export function drawMentions(entries, compared, patterns) {
  const columns = compared ? ["Event, role", "Gold", "Predicted", "Score", ""] : ["Event, role", "Text", "Score"];
  const headings = columns.map((name) => element("th", name === "Score" ? "score" : "", name));
  const bodies = entries.map((entry) => drawMention(entry, compared, patterns));
  return element("table", "", element("thead", "", element("tr", "", headings)), bodies);
}

export function statusBadge(status) {
  return status && status !== "happened" && element("small", `status ${status}`, status);
}

function drawMention(entry, compared, patterns) {
  const row = (name, item, parts, cell) => {
    const sides = (compared ? ["gold", "predicted"] : ["predicted"]).map((side) => {
      const isThere = item === entry.time ? side === (entry.predicted ? "predicted" : "gold") : item[side];
      const node = isThere ? element("td", side, cell(side)) : element("td", `${side} absent`, "–");
      return withAttributes(node, { dir: "auto" });
    });
    const score = element("td", "score", item.predicted && item.score?.toFixed(2));
    const verdict = compared && drawVerdict(item);
    const heading = withAttributes(element("th", "", name), { scope: "row" });
    const node = element("tr", "", heading, sides, score, verdict);
    return Object.assign(node, { tabIndex: 0, parts: (parts.length ? parts : [null]).map((part) => [entry, part]) });
  };
  const triggers = entry.parts.filter((part) => part.role === null);
  const head = row(withHits(entry.type.label, patterns), entry, triggers, (side) => {
    const texts = triggers.filter((part) => part[side]).map((part) => part.text);
    const words = texts.length ? withHits(texts.join(", "), patterns) : element("span", "absent", "no trigger");
    return [words, statusBadge(entry.status), entry.page && element("small", "detail", `page ${entry.page}`)];
  });
  head.firstChild.title = entry.type.name;
  const body = element("tbody", "", head);
  for (const part of entry.parts.filter((part) => part.role !== null)) {
    body.append(row(breakable(part.role), part, [part], (side) => describeArgument(part, side, patterns)));
  }
  if (entry.time) {
    const { text, value } = entry.time;
    body.append(row("Time", entry.time, [entry.time], () => [withHits(text, patterns), value && detail(value)]));
  }
  body.dataset.entry = entry.key;
  body.classList.toggle("rejected", entry.records.length > 0 && entry.records.every((record) => record.rejected));
  body.style.setProperty("--colour", entry.type.colour);
  return body;
}

const drawVerdict = ({ verdict }) =>
  element("td", `verdict ${verdict ?? ""}`, verdict && `${VERDICTS[verdict]} ${verdict}`);
const detail = (...words) => element("small", "detail", "= ", words);

function describeArgument({ text, details: { phrase, name, number }, trees }, side, patterns) {
  const branches = (trees[side] ?? []).map(([depth, label]) => {
    const branch = element("small", "nested", `↳ ${label}`);
    branch.style.paddingInlineStart = `${depth}em`;
    return branch;
  });
  return [
    withHits(phrase?.text ?? text, patterns),
    name && detail(withHits(name.text, patterns)),
    number !== undefined && figure(number) !== text && detail(figure(number)),
    branches,
  ];
}
