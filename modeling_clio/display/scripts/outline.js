// The list of what the model will look for. A type opens on controls for its keys, which write into the schema.

import { breakable, byId, counted, element, fill, withAttributes } from "dom.js";

const KINDS = { text: "Text", number: "A number", date: "A date", choices: "One of…" };
let drawn = null;

// Without "setKeys", the schema cannot be edited.
export function drawOutline({ types, type_names: names }, setKeys) {
  const list = byId("outline");
  // What its own controls have just changed is shown already, and the user may be typing in the next.
  const shape = JSON.stringify(types.map(({ name, roles }) => [name, roles.map((role) => role.name)]));
  if (shape === drawn && list.contains(document.activeElement)) return;
  drawn = shape;
  const open = new Set([...list.querySelectorAll("details[open]")].map((details) => details.dataset.type));
  byId("type-count").textContent = counted(types.length, "type");
  const items = types.map((type) => {
    const { name, description, roles } = type;
    const label = Object.assign(element("strong", "", names[name]), { title: `${name}\n${description}`.trim() });
    const words = [label, " ", element("span", "", breakable(roles.map((role) => role.name).join(", ")))];
    if (!setKeys) return element("li", "", words);
    const details = element("details", "", element("summary", "", words), drawKeys(type, setKeys));
    details.open = open.has(name) || types.length === 1;
    return element("li", "", withAttributes(details, { "data-type": name }));
  });
  fill(list, items);
}

function drawKeys({ name, per_document, roles }, setKeys) {
  const per = checkbox(per_document);
  per.addEventListener("change", () => setKeys(name, null, { per_document: per.checked }));
  const lines = roles.map((role) => {
    const kind = element("select", "", Object.entries(KINDS).map(([value, words]) => new Option(words, value)));
    kind.value = role.choices.length ? "choices" : role.kind;
    const several = checkbox(role.several);
    const choices = Object.assign(element("input"), { value: role.choices.join("; "), hidden: !role.choices.length });
    choices.placeholder = "fatal; in hospital; unhurt";
    const set = () => {
      choices.hidden = kind.value !== "choices";
      const listed = choices.hidden ? [] : choices.value.split(choices.value.includes(";") ? ";" : ",");
      const own = listed.map((one) => one.trim()).filter(Boolean);
      if (!choices.hidden && !own.length) return choices.focus();
      setKeys(name, role.name, { kind: choices.hidden ? kind.value : "text", several: several.checked, choices: own });
    };
    for (const [control, words] of [[kind, "Kind of"], [several, "Several in"], [choices, "Choices of"]]) {
      withAttributes(control, { "aria-label": `${words} ${role.name}` }).addEventListener("change", set);
    }
    return [element("div", "", breakable(role.name)), kind, element("label", "", several, "several"), choices];
  });
  return element("div", "keys", element("label", "", per, "One row for each document"), lines);
}

const checkbox = (checked) => Object.assign(element("input"), { type: "checkbox", checked });
