// The report: whenever its state changes, it selects what the filters leave, and draws each part again.

import { readAddress, writeAddress } from "address.js";
import { applyCorrections, loadCorrections } from "corrections.js";
import { byId, keepingFocus, save } from "dom.js";
import { tableAsCsv } from "export.js";
import { drawFilters, listenToFilters } from "filters.js";
import { linkFindings } from "findings.js";
import { drawOverview, tally } from "overview.js";
import { columnsOf, sortRecords } from "records.js";
import { drawResults, follow, redrawForPrint } from "results.js";
import { UNDATED, select } from "selection.js";
import { changed } from "state.js";
import { summarise } from "summary.js";
import { drawTimeline, listenToTimeline } from "timeline.js";

const findings = linkFindings(JSON.parse(byId("findings").textContent));
let state = readAddress();

function draw(pageSize) {
  const selection = select(findings, state);
  keepingFocus(() => {
    byId("summary").textContent = summarise(findings, selection);
    drawFilters(findings, selection, state, filter);
    drawOverview(findings, selection, state, filter);
    drawTimeline(selection, state, filter);
    drawResults(findings, selection, state, change, pageSize);
  });
}

function change(changes, { continues = false } = {}) {
  const before = JSON.stringify(state);
  state = changed(state, changes);
  writeAddress(state, { replace: continues || JSON.stringify(state) === before });
  draw();
  follow(changes);
}

// The first result is that of the list which was being read.
function filter(changes, { isGradual = false, continues = false } = {}) {
  const lists = [...document.querySelectorAll("#records, #documents")];
  const barBottom = () => parseFloat(document.documentElement.style.scrollPaddingTop);
  const reading = lists.findLast((list) => list.getBoundingClientRect().top <= barBottom() + 1) ?? lists[0];
  const scope = "q" in changes && !changes.q ? { scope: null } : {};
  change({ ...changes, ...scope, rows: null, page: null, record: null, mention: null }, { continues });
  const list = [reading, ...lists].find((one) => !one.querySelector(".empty")) ?? reading;
  const { top } = list.getBoundingClientRect();
  // Scrolling down would take a control from under the user's hand.
  if (top < barBottom() || (!isGradual && top > innerHeight * 0.8)) list.scrollIntoView();
}

function exportTable() {
  const selection = select(findings, state);
  const rows = sortRecords(selection.rows, columnsOf(selection), state.sort);
  save("records.csv", new Blob([tableAsCsv(findings, { ...selection, rows })], { type: "text/csv" }));
}

loadCorrections(byId("findings").dataset.digest, () => draw());
applyCorrections(findings);
const everything = select(findings, {});
for (const [card, facet] of Object.entries({ type: "type", who: "role", where: "where", when: "when" })) {
  byId(`by-${card}`).hidden = [...tally(everything, facet).keys()].every((key) => card === "when" && key === UNDATED);
}
byId("export").addEventListener("click", exportTable);
byId("print").addEventListener("click", () => print());
for (const link of document.querySelectorAll("[data-jump]")) {
  link.addEventListener("click", () => byId(link.dataset.jump).scrollIntoView());
}
addEventListener("popstate", () => {
  state = readAddress();
  draw();
});
listenToFilters(filter);
listenToTimeline(filter);
redrawForPrint(draw);
draw();
requestAnimationFrame(() => follow(state));
