// Going through the doubtful rows, the least sure first, by keyboard.

import { correct, isKept } from "corrections.js";
import { button, byId, counted, element, figure, fill } from "dom.js";

let rows, queue, open, change;

export const isDoubtful = (record) => record.doubt > 0 && !record.correction;

export function drawReview(selection, openRecord, onChange) {
  [rows, open, change] = [selection.rows.map(({ record }) => record), openRecord, onChange];
  queue = rows.filter((record) => record.doubt > 0).sort((a, b) => b.doubt - a.doubt);
  const [waiting, done] = [rows.filter(isDoubtful).length, rows.filter((record) => record.correction).length];
  const words = `Review ${counted(waiting, "doubtful row")} `;
  fill(
    byId("review"),
    !isKept &&
      done > 0 &&
      element("span", "missed", "This browser cannot keep your corrections: download them before you leave."),
    done > 0 && element("span", "absent", `${figure(done)} checked`),
    waiting > 0 && button("button", "review", () => step(1), words, element("kbd", "", "N")),
  );
}

function step(direction) {
  const order = direction > 0 ? queue : queue.toReversed();
  const after = order.indexOf(open) + 1;
  // Going back also reaches a row that has just been decided.
  const next = [...order.slice(after), ...order.slice(0, after)].find((record) => direction < 0 || isDoubtful(record));
  change({ record: next?.id ?? null, mention: null });
}

export function decide(record, rejected) {
  correct(record, { rejected });
  if (queue.includes(record)) step(1);
  else change({ record: null, mention: null });
}

const KEYS = {
  n: () => step(1),
  p: () => step(-1),
  y: () => open && decide(open, false),
  x: () => open && decide(open, true),
  e: () => {
    const input = document.querySelector(".mending .doubtful") ?? document.querySelector(".mending input");
    input?.focus();
    input?.select();
  },
};

document.addEventListener("keydown", (event) => {
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea");
  if (!rows || isTaken || event.repeat || !Object.hasOwn(KEYS, event.key.toLowerCase())) return;
  event.preventDefault();
  KEYS[event.key.toLowerCase()]();
});
