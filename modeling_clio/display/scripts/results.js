// The records and the documents, as both pages show them.
//
// Of the state, they read "sort", "rows" and "page" (the two lists' pages), "record" (the open one) and "mention".
// They ask for another state by calling "change" with what differs.

import { drawDocument } from "documents.js";
import { byId, element, figure, fill } from "dom.js";
import { scrollPaneTo } from "highlight.js";
import { drawPager, pageOf } from "pager.js";
import { pickFor } from "picking.js";
import { columnsOf, drawRecords, sortRecords } from "records.js";
import { drawReview } from "review.js";

const PAGE_SIZE = 20;

export function drawResults({ types }, selection, state, change, size = PAGE_SIZE) {
  const { documents, patterns } = selection;
  const columns = columnsOf(selection);
  const sorted = sortRecords(selection.rows, columns, state.sort);
  const open = sorted.findIndex(({ record }) => record.id === state.record);
  const rows = pageOf(sorted, size, open < 0 ? state.rows : open / size + 1);
  const scrolled = document.querySelector(".evidence ol")?.scrollTop ?? 0;
  drawSection("records", selection.records.length, sorted.length && [
    element("div", "card", drawRecords(rows.items, columns, patterns, state, change)),
    drawPager(rows, "records", (number) => change({ rows: number, record: null })),
  ]);
  document.querySelector(".evidence ol")?.scrollTo(0, scrolled);
  drawReview(selection, sorted[open]?.record, change);
  const holding = documents.findIndex(({ entries }) => entries.some(({ key }) => key === state.mention));
  const page = pageOf(documents, size, holding < 0 ? state.page : holding / size + 1);
  drawSection("documents", documents.length, documents.length && [
    page.items.map((shown) => drawDocument(shown, types, patterns, state, change)),
    drawPager(page, "documents", (number) => change({ page: number, mention: null })),
  ]);
  for (const text of patterns.length ? document.querySelectorAll("article .text") : []) {
    scrollPaneTo(text.querySelector(".span .hit") ?? text.querySelector(".hit"));
  }
  pickFor(sorted[open]?.record, change);
}

function drawSection(name, count, content) {
  byId(name).querySelector("h2 span").textContent = figure(count);
  fill(byId(name).querySelector(".content"), content || element("p", "empty", `No ${name}.`));
}

// Brings into view what a change of state has opened.
export function follow(changes) {
  const row = changes.mention && document.querySelector(`[data-entry="${CSS.escape(changes.mention)}"] tr`);
  if (changes.mention) {
    row?.focus({ preventScroll: true });
    row?.click();
    scrollPaneTo(row);
    document.querySelector(".reached")?.scrollIntoView();
  } else if (changes.record) {
    scrollPaneTo(document.querySelector(".evidence mark"));
    document.querySelector("#records .open")?.scrollIntoView({ block: "nearest" });
    document.querySelector("#records .open button")?.focus();
  } else if (changes.rows || changes.page) {
    byId(changes.rows ? "records" : "documents").scrollIntoView();
  }
}

// Paper gets every page.
export function redrawForPrint(draw) {
  addEventListener("beforeprint", () => draw(Number.MAX_SAFE_INTEGER));
  addEventListener("afterprint", () => draw());
  matchMedia("print").addEventListener("change", ({ matches }) => draw(matches ? Number.MAX_SAFE_INTEGER : undefined));
}
