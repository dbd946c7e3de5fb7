// Records along a time axis. A bar is a filter, and so is a drag across several. The axis then shows what lies inside.

import { button, byId, counted, element, figure, fill, withAttributes } from "dom.js";
import { isDate } from "mending.js";
import { describeCount, sum, tally } from "overview.js";
import { UNDATED, endsOf, liesIn } from "selection.js";

// Each unit is the length of its ISO form.
const [YEAR, MONTH, DAY] = [4, 7, 10];
const [MOST_BARS, MOST_YEARS, MOST_LABELS, MOST_FIGURES] = [31, 100, 4, 16];
const axis = byId("axis");
const ends = [...byId("range").elements];
let periods = [];

const periodOf = (from, to) => (from === to ? from : `${from}..${to}`);

export function nameOfPeriod(period) {
  if (period === UNDATED) return "no date";
  const [from, to] = endsOf(period).map((end) => {
    const [month, day] = [end.length > YEAR ? "short" : undefined, end.length > MONTH ? "numeric" : undefined];
    return isDate(end)
      ? new Date(end).toLocaleDateString("en-GB", { timeZone: "UTC", year: "numeric", month, day })
      : end;
  });
  return from === to ? from : !to ? `from ${from}` : !from ? `up to ${to}` : `${from} to ${to}`;
}

export function listenToTimeline(filter) {
  const barAt = ({ clientX }) => {
    const { left, width } = axis.getBoundingClientRect();
    return Math.max(0, Math.min(periods.length - 1, Math.floor((periods.length * (clientX - left)) / width)));
  };
  let first = null;
  const swept = (event) => [first, barAt(event)].sort((a, b) => a - b);
  axis.addEventListener("pointerdown", (event) => (first = barAt(event)));
  addEventListener("pointercancel", () => (first = null));
  addEventListener("pointermove", (event) => {
    if (first === null) return;
    const [from, to] = swept(event);
    [...axis.children].forEach((bar, index) =>
      bar.classList.toggle("swept", from < to && from <= index && index <= to),
    );
  });
  addEventListener("pointerup", (event) => {
    const [from, to] = first === null ? [] : swept(event);
    first = null;
    if (from < to) filter({ when: periodOf(endsOf(periods[from])[0], endsOf(periods[to])[1]) });
  });
  byId("range").addEventListener("submit", (event) => event.preventDefault());
  byId("range").addEventListener("change", () => {
    const texts = ends.map((end) => end.value.trim());
    ends.forEach((end, index) => (end.ariaInvalid = Boolean(texts[index]) && !isDate(texts[index])));
    if (ends.every((end) => end.ariaInvalid === "false")) filter({ when: periodOf(...texts) }, { isGradual: true });
  });
}

export function drawTimeline(selection, state, filter) {
  const counts = tally(selection, "when");
  const chosen = state.when === UNDATED ? "" : (state.when ?? "");
  const within = isDate(chosen) ? chosen.slice(0, MONTH) : chosen;
  const known = [...counts.keys()].filter((date) => liesIn(date, within)).sort();
  periods = periodsFor(known, isDate(within) ? within.length : 0);
  const totals = periods.map((period) =>
    sum(known.filter((date) => liesIn(date, period)).map((date) => counts.get(date))),
  );
  const highest = Math.max(...totals.map(({ all }) => all));
  const toggle = (period) => filter({ when: period === state.when ? null : period });
  const reach = Math.floor(periods.length / MOST_FIGURES);
  const bars = periods.map((period, index) => {
    const { count, all } = totals[index];
    const near = totals.slice(Math.max(0, index - reach), index + reach + 1);
    const standsOut = near.reduce((a, b) => (b.count > a.count ? b : a)) === totals[index];
    const bar = button(
      "",
      `when ${period}`,
      () => toggle(period),
      element("span", "count", standsOut && count && figure(count)),
    );
    bar.style.setProperty("--share", all / highest);
    bar.style.setProperty("--counted", `${(100 * count) / all || 0}%`);
    if (isLabelled(index, periods.length)) bar.append(element("small", "", nameOfPeriod(endsOf(period)[0])));
    bar.disabled = !all;
    const name = `${nameOfPeriod(period)}: ${describeCount(totals[index], selection)}`;
    return withAttributes(bar, { title: name, "aria-label": name, "aria-pressed": period === state.when });
  });
  const coarser = sum(known.map((date) => counts.get(date))).all - sum(totals).all;
  const reported = selection.records.filter(({ record }) => !record.date && record.reported).length;
  const undated = counts.has(UNDATED) && `${figure(counts.get(UNDATED).all)} with no date`;
  fill(axis, bars);
  fill(
    byId("by-when").querySelector("p"),
    coarser > 0 && element("span", "", `${figure(coarser)} dated less exactly`),
    reported > 0 && element("span", "", `${counted(reported, "record")} by the day reported`),
    undated && button("link", "when none", () => toggle(UNDATED), undated),
  );
  endsOf(chosen).forEach((end, index) => Object.assign(ends[index], { value: end, ariaInvalid: false }));
}

function isLabelled(index, count) {
  return count <= MOST_LABELS || index === 0 || index === count - 1 || (count > 8 && index === Math.floor(count / 2));
}

// Every period from the first to the last, in the finest unit whose bars fit and leave out no year or month.
function periodsFor(known, chosenUnit) {
  for (const unit of [DAY, MONTH]) {
    const own = known.filter((date) => date.length >= unit).map((date) => date.slice(0, unit));
    const isCovered = (date) => date.length >= unit || own.some((inner) => inner.startsWith(date));
    const all = own.length ? periodsFrom(own[0], own.at(-1)) : [];
    if (all.length && all.length <= MOST_BARS && (unit <= chosenUnit + 3 || known.every(isCovered))) return all;
  }
  if (!known.length) return [];
  const [first, last] = [known[0], known.at(-1)].map((date) => Number(date.slice(0, YEAR)));
  const width = [1, 10, 100].find((years) => last - first < years * MOST_YEARS);
  const name = (year) => String(year).padStart(YEAR, "0");
  const years = [];
  for (let year = first - (first % width); year <= last; year += width)
    years.push(periodOf(name(year), name(year + width - 1)));
  return years;
}

// It stops soon after there are too many.
function periodsFrom(first, last) {
  const all = [first];
  const day = new Date(first);
  while (all.at(-1) < last && all.length <= MOST_BARS) {
    if (first.length === DAY) day.setUTCDate(day.getUTCDate() + 1);
    else day.setUTCMonth(day.getUTCMonth() + 1);
    all.push(day.toISOString().slice(0, first.length));
  }
  return all;
}
