// Links up the Findings (findings.py), so that an entry knows its document, its records and how its type looks.

const HUES = [255, 30, 155, 310, 70, 200, 355, 125, 280, 50];

export function linkFindings({ views, records, types: given }) {
  const counts = Map.groupBy(
    views.flatMap((view) => view.entries),
    (entry) => entry.type,
  );
  const commonestFirst = given.toSorted(
    (a, b) => (counts.get(b.name)?.length ?? 0) - (counts.get(a.name)?.length ?? 0),
  );
  const types = new Map(commonestFirst.map((type, rank) => [type.name, { ...type, colour: colourOf(rank) }]));
  const recordsById = new Map(records.map((record) => [record.id, record]));
  for (const record of records) {
    const { status, date, values } = record;
    Object.assign(record, { type: types.get(record.type), views: [], anchors: [], found: { status, date, values } });
  }
  views.forEach((view, number) => {
    const seen = new Map();
    view.entries.forEach((entry, index) => {
      const own = entry.records.map((id) => recordsById.get(id));
      // An anchor names a mention in a way that lasts from run to run, which a record's id does not.
      const place = `${view.key} ${entry.type} ${entry.parts.find((part) => part.role === null)?.start}`;
      for (const record of own) {
        seen.set(place, (seen.get(place) ?? 0) + 1);
        record.anchors.push(`${place} ${seen.get(place)}`);
        if (record.views.at(-1) !== view) record.views.push(view);
      }
      Object.assign(entry, { view, key: `${number + 1}.${index + 1}`, type: types.get(entry.type), records: own });
    });
  });
  return {
    views,
    viewsByKey: new Map(views.map((view) => [view.key, view])),
    found: records,
    added: new Map(),
    records,
    types,
  };
}

function colourOf(rank) {
  const hue = HUES[rank % HUES.length];
  return `light-dark(oklch(0.52 0.16 ${hue}), oklch(0.78 0.12 ${hue}))`;
}
