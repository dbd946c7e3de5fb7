// What to read: the text box or the uploaded files, whichever was last given or chosen.

import { button, byId, counted, element, figure, fill, withAttributes } from "dom.js";
import { openSchema, showsSchema } from "editor.js";
import { keep, kept } from "keeping.js";
import { GONE, post } from "server.js";

const picker = byId("files");
const fields = [byId("text"), byId("date"), ...byId("file-options").elements];
let files = kept.files ?? []; // each a name and its bytes
let upload = kept.upload ?? null; // an Upload of local/uploads.py
let request, maxBytes, onUpload, onChange;

// "documents" are JSON Lines, or null if there is nothing to read.
export function chosenSource() {
  const text = byId("text").value;
  const typed = text.trim() ? JSON.stringify({ id: "text", text }) : null;
  return { documents: byId("use-files").checked ? upload.documents : typed, date: byId("date").value || null };
}

export function startSources(limit, uploaded, changed) {
  [maxBytes, onUpload, onChange] = [limit, uploaded, changed];
  for (const field of fields) {
    const name = `field ${field.id || field.name}`;
    field.value = kept[name] ?? field.value;
    field.addEventListener("input", () => keep(name, field.value));
  }
  drawFiles(kept.usesFiles);
  byId("upload").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => take(picker.files));
  byId("file-options").addEventListener("change", read);
  byId("file-options").addEventListener("submit", (event) => event.preventDefault());
  byId("text").addEventListener("input", () => use(false));
  byId("date").addEventListener("input", onChange);
  byId("source").addEventListener("change", () => use(byId("use-files").checked));
  addEventListener("serverback", () => byId("problems").textContent === GONE && read());
  for (const name of ["dragover", "drop"]) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (name === "drop") take(event.dataTransfer.files);
    });
  }
}

function use(usesFiles) {
  byId(usesFiles ? "use-files" : "use-text").checked = true;
  keep("usesFiles", usesFiles);
  onChange();
}

// New files join the earlier ones. One that could not be read gives way to its mended copy.
async function take(given) {
  const all = [...given];
  const schemas = all.filter(({ name }) => showsSchema() && /\.ya?ml$/i.test(name));
  const others = all.filter((file) => !schemas.includes(file));
  for (const file of schemas) await openSchema(file);
  try {
    if ([...files, ...others].reduce((sum, file) => sum + file.size, 0) > maxBytes) {
      throw new Error(`This page takes ${figure(maxBytes / 1e6)} MB of files at a time; for more, run clio table.`);
    }
    const added = await Promise.all(others.map(copyOf));
    const isReplaced = (file) => added.some((one) => one.name === file.name && (file.isFaulty || areEqual(one, file)));
    files = [...files.filter((file) => !isReplaced(file)), ...added];
    if (added.length) read();
  } catch (error) {
    showProblems([error.message]);
  }
  picker.value = ""; // so that the same file, once mended, can be picked again
}

async function copyOf(file) {
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name}: cannot be opened. If it is a folder, pick the files in it.`);
  });
  return { name: file.name, size: file.size, bytes: new Uint8Array(content) };
}

const areEqual = (a, b) => a.size === b.size && a.bytes.every((byte, index) => byte === b.bytes[index]);

async function read() {
  request?.abort();
  const { signal } = (request = new AbortController());
  const form = new FormData(byId("file-options"));
  for (const { name, bytes } of files) form.append("files", new Blob([bytes]), name);
  showProblems([]);
  byId("reading").hidden = false;
  try {
    upload = files.length ? await (await post("documents", form, signal)).json() : null;
    files.forEach((file, index) => (file.isFaulty = upload.faulty.includes(index)));
    keep("files", files);
    keep("upload", upload);
    drawFiles(true);
    if (upload?.count) onUpload();
  } catch (error) {
    if (signal.aborted) return;
    showProblems([error.message]);
  }
  byId("reading").hidden = true;
}

function drawFiles(usesFiles) {
  const items = files.map((file) => {
    const remove = () => {
      files = files.filter((one) => one !== file);
      read();
    };
    const cross = withAttributes(button("", `remove ${file.name}`, remove, "×"), {
      "aria-label": `Remove ${file.name}`,
    });
    return element("li", file.isFaulty ? "rejected" : "", `${file.name} `, cross);
  });
  fill(byId("file-list"), items);
  showProblems(upload?.problems ?? []);
  byId("file-names").textContent = `the files: ${counted(upload?.count ?? 0, "document")}`;
  byId("source").hidden = !upload?.count;
  use(Boolean(usesFiles && upload?.count));
}

function showProblems(problems) {
  fill(
    byId("problems"),
    problems.map((problem) => element("li", "", problem)),
  );
  if (problems.some((problem) => problem.includes("File options"))) byId("file-options").parentNode.open = true;
}
