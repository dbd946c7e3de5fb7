// The report's filter bar: its controls, and a line that names each filter in force.

import { button, byId, counted, element, figure, fill } from "dom.js";
import { tally } from "overview.js";
import { STATUSES } from "selection.js";
import { nameOfPeriod } from "timeline.js";

const FILTERS = {
  q: "Search",
  scope: "Search in",
  type: "Type",
  status: "Status",
  role: "Role",
  who: "Participant",
  where: "Place",
  when: "Date",
  score: "Lowest score",
  show: "Show",
};
const form = byId("filters");
const controls = [...form.elements];

// Typing and sliding go on for several steps, which "filter" is told, so that Back undoes them all at once.
export function listenToFilters(filter) {
  let unfinished = null;
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const name of ["focusout", "popstate"]) addEventListener(name, () => (unfinished = null));
  addEventListener("input", ({ target }) => {
    if (target.form !== form) return;
    const isGradual = target.matches("input");
    const value = target.value === target.defaultValue ? null : target.value;
    filter({ [target.name]: value }, { isGradual, continues: isGradual && unfinished === target });
    unfinished = target;
  });
  // Whichever of the two is stuck to the top, nothing that is scrolled to may end up under it.
  const bars = [byId("bar"), byId("in-force")];
  const observer = new ResizeObserver(() => {
    document.documentElement.style.scrollPaddingTop = `${Math.max(...bars.map((bar) => bar.offsetHeight))}px`;
  });
  for (const bar of bars) observer.observe(bar);
}

export function drawFilters({ types, labelOf }, selection, state, filter) {
  const byLabel = [...types.values()].sort((a, b) => a.label.localeCompare(b.label));
  const roles = new Set([...tally(selection, "role").keys(), ...(state.role ? [state.role] : [])]);
  const options = { type: byLabel.map(({ name }) => name), status: STATUSES, role: [...roles].sort() };
  for (const [facet, keys] of Object.entries(options)) {
    const counts = tally(selection, facet);
    const label = (key) => `${facet === "type" ? labelOf(facet, key) : key} (${figure(counts.get(key)?.count ?? 0)})`;
    fill(byId(facet), byId(facet).options[0], keys.map((key) => new Option(label(key), key)));
  }
  for (const control of controls) {
    const value = state[control.name] ?? control.defaultValue ?? "";
    if (control.value !== value) control.value = value;
  }
  byId("lowest").textContent = selection.score.toFixed(2);

  const inForce = Object.keys(FILTERS).filter((name) => state[name]);
  const chips = inForce.map((name) => {
    const words = `${FILTERS[name]}: ${describe(name, state[name], labelOf)}`;
    return Object.assign(button("chip", `drop ${name}`, () => filter({ [name]: null }), words), { title: "Remove" });
  });
  const clear = () => filter(Object.fromEntries(inForce.map((name) => [name, null])));
  const clearAll = chips.length > 1 && button("link", "clear", clear, "Clear all");
  fill(byId("in-force"), chips, clearAll, offerWholeText(selection, state, filter));
}

function describe(name, value, labelOf) {
  if (name === "when") return nameOfPeriod(value);
  if (name === "scope") return "the whole text";
  if (name === "show") return byId("show").selectedOptions[0]?.text ?? value;
  return ["type", "who", "where"].includes(name) ? labelOf(name, value) : value;
}

function offerWholeText({ patterns, withWords, entries }, state, filter) {
  if (!patterns.length || state.scope === "text" || !withWords.size) return null;
  const words = `Show all events of the ${counted(withWords.size, "document")} with these words`;
  const offer = button("link", "scope", () => filter({ scope: "text" }), words);
  return element("span", "offer", !entries.length && "No event matches. ", offer);
}
