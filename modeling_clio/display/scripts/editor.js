// The schema's editor, with the ready schemas and the user's own.

import { byId, fill, save } from "dom.js";
import { keep, kept } from "keeping.js";
import { drawOutline } from "outline.js";
import { post } from "server.js";

const TYPING_PAUSE_MS = 400;
const editor = byId("schema"); // absent where the model reads no schemas
const choice = byId("ready");
const own = kept.schemas?.own ?? []; // each a name and a text, like the ready ones
let ready, onOutline, onChange, timer, request;

export const schemaText = () => editor?.value ?? null;
export const showsSchema = () => Boolean(editor);

// "outlined" gets the Outline (local/schemas.py) of each schema that can be read.
export function startEditor(choices, outline, outlined, changed) {
  [ready, onOutline, onChange] = [choices, outlined, changed];
  show(outline);
  if (!editor) return;
  // A server that was started with another schema opens on that one.
  choose(kept.schemas?.first === ready[0].text ? kept.schemas.chosen : 0);
  editor.addEventListener("input", edited);
  choice.addEventListener("change", () => choose(choice.selectedIndex));
  addEventListener("serverback", check);
  byId("save-schema").addEventListener("click", () => save("schema.yaml", new Blob([editor.value])));
  byId("open-schema").addEventListener("click", () => byId("schema-file").click());
  byId("schema-file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await openSchema(target.files[0]);
    target.value = "";
  });
}

export async function openSchema(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
  try {
    add(file.name, new TextDecoder(encoding, { fatal: true }).decode(bytes));
    choose(ready.length + own.length - 1);
  } catch {
    showFault(`${file.name} is not UTF-8 text; save it as that.`);
  }
}

function add(wanted, text) {
  const isTaken = (name) => [...ready, ...own].some((one) => one.name === name);
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${wanted} ${number}`;
  own.push({ name, text });
}

function choose(index) {
  const all = [...ready, ...own];
  const chosen = index in all ? index : 0;
  editor.value = all[chosen].text;
  editor.scrollTop = 0;
  list(chosen);
  check();
}

// An edit of a ready schema gets a new place in the list, so that it overwrites nothing.
function edited() {
  const index = choice.selectedIndex;
  if (index < ready.length) add(index ? `${ready[index].name}, edited` : "Your schema", editor.value);
  else own[index - ready.length].text = editor.value;
  list(index < ready.length ? ready.length + own.length - 1 : index);
  clearTimeout(timer);
  timer = setTimeout(check, TYPING_PAUSE_MS);
}

function list(chosen) {
  fill(choice, [...ready, ...own].map(({ name }) => new Option(name))).selectedIndex = chosen;
  keep("schemas", { own, chosen, first: ready[0].text });
  onChange();
}

async function check() {
  request?.abort();
  const { signal } = (request = new AbortController());
  try {
    show(await (await post("outline", { schema_text: editor.value }, signal)).json());
    showFault("");
  } catch (error) {
    if (!signal.aborted) showFault(error.message);
  }
}

function show(outline) {
  drawOutline(outline, editor && setKeys);
  onOutline(outline);
}

// One at a time, so that each starts from the text that the last has left.
let turn = Promise.resolve();

function setKeys(name, role, keys) {
  turn = turn.then(async () => {
    try {
      editor.value = await (await post("keys", { schema_text: editor.value, name, role, keys })).json();
      edited();
    } catch (error) {
      showFault(error.message.replace(/^Line \d+ of the schema: /, ""));
    }
  });
}

function showFault(message) {
  byId("schema-fault").textContent = message;
  editor.ariaInvalid = Boolean(message);
}
