// The types, participants and places by count. Each is a filter.

import { breakable, button, byId, counted, element, figure, fill, withAttributes } from "dom.js";
import { FACETS, keysOf, recordsOf, valuesOf } from "selection.js";

const MOST_NAMES = 200;
const NOT_HAPPENED = ["possible", "negated"];

export const sum = (tallies) =>
  tallies.reduce((a, b) => ({ count: a.count + b.count, all: a.all + b.all }), { count: 0, all: 0 });

// For each value of a facet, the commonest first: "all" that have it, and the "count" of those without the possible
// and the negated. Beside gold it counts mentions, since what was missed lies in no record.
export function tally(selection, facet) {
  const entries = selection.without(facet);
  const items = selection.compared
    ? entries.map((entry) => [keysOf(entry, facet, selection)])
    : recordsOf(entries)
        .filter(({ record }) => !record.rejected)
        .map(({ record }) => [FACETS[facet](record, selection), record.status]);
  const counts = new Map();
  for (const [keys, status] of items) {
    const count = Number(facet === "status" || Boolean(selection.status) || !NOT_HAPPENED.includes(status));
    for (const key of new Set(keys)) counts.set(key, sum([counts.get(key) ?? sum([]), { count, all: 1 }]));
  }
  return new Map(
    [...counts].sort(
      ([a, first], [b, second]) => second.count - first.count || second.all - first.all || a.localeCompare(b),
    ),
  );
}

export function describeCount({ count, all }, { compared }) {
  return (
    counted(count, compared ? "mention" : "record") +
    (all > count ? `, and ${figure(all - count)} possible or negated` : "")
  );
}

export function drawOverview({ types, labelOf }, selection, state, filter) {
  const rolesOf = rolesByName(selection);
  for (const facet of ["type", "who", "where"]) {
    const counts = [...tally(selection, facet)];
    const shown = counts.filter(([key], rank) => rank < MOST_NAMES || state.names || key === state[facet]);
    const bars = shown.map(([key, { count, all }]) => {
      const isChosen = key === state[facet];
      const roles = facet === "who" && !state.role && [...(rolesOf.get(key) ?? [])].join(", ");
      const others = all > count && element("small", "", `+${figure(all - count)}`);
      const words = [
        element(
          "span",
          "",
          element("bdi", "", labelOf(facet, key)),
          roles && element("small", "detail", breakable(roles)),
        ),
        element("span", "count", figure(count), others),
      ];
      const bar = button("", `${facet} ${key}`, () => filter({ [facet]: isChosen ? null : key }), words);
      bar.style.setProperty("--share", `${(100 * count) / counts[0][1].count || 0}%`);
      if (facet === "type") bar.style.setProperty("--colour", types.get(key).colour);
      return withAttributes(bar, { "aria-pressed": isChosen, title: describeCount({ count, all }, selection) });
    });
    const more =
      shown.length < counts.length &&
      button("link", `all ${facet}`, () => filter({ names: "all" }), `Show all ${figure(counts.length)}`);
    const list = byId(`by-${facet}`).querySelector("div");
    const { scrollTop, scrollLeft } = list;
    Object.assign(fill(list, bars.length ? bars : element("p", "absent", "None"), more), { scrollTop, scrollLeft });
  }
}

function rolesByName(selection) {
  const roles = new Map();
  for (const entry of selection.without("who")) {
    for (const { role, facets } of [
      ...entry.records.flatMap((record) => valuesOf(record, selection.score)),
      ...entry.missed,
    ]) {
      for (const { key } of facets) roles.set(key, (roles.get(key) ?? new Set()).add(role));
    }
  }
  return roles;
}
