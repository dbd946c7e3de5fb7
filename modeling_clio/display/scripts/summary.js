// One line that counts what is shown.

import { counted, figure } from "dom.js";
import { STATUSES } from "selection.js";

export function summarise({ views, records }, selection) {
  const share = (shown, all, noun) =>
    (shown.length < all.length ? `${figure(shown.length)} of ` : "") + counted(all.length, noun);
  const tally = (items, noun) => {
    if (!selection.compared) return counted(items.length, noun);
    const count = (verdict) => figure(items.filter((item) => item.verdict === verdict).length);
    return `${noun}s: ${count("matched")} matched, ${count("missed")} missed, ${count("extra")} extra`;
  };
  const unpredicted = selection.documents.filter(({ view }) => !view.has_prediction).length;
  const byStatus = Map.groupBy(selection.records, ({ record }) => record.status);
  const statuses = [...STATUSES, null].filter((status) => byStatus.has(status));
  const counts = statuses.map((status) => `${figure(byStatus.get(status).length)} ${status ?? "with no status"}`);
  const mentions = selection.entries.filter((entry) => !entry.isAdded);
  return [
    share(selection.documents, views, "document") + (unpredicted ? ` (${figure(unpredicted)} with no prediction)` : ""),
    share(
      selection.records,
      records.filter((record) => !record.rejected),
      "record",
    ) + (statuses[0] ? ` (${counts.join(", ")})` : ""),
    tally(mentions, "mention"),
    selection.compared &&
      tally(
        mentions.flatMap((entry) => entry.parts).filter((part) => part.role !== null),
        "argument",
      ),
  ]
    .filter(Boolean)
    .join(" · ");
}
