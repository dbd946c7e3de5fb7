// The local page: runs the model on what the page holds at that moment, shows the result, and offers it as files.

import { applyCorrections, correctionsToSend, forgetCorrections, loadCorrections } from "corrections.js";
import { byId, element, figure, fill, keepingFocus, save } from "dom.js";
import { schemaText, startEditor } from "editor.js";
import { linkFindings } from "findings.js";
import { forgetAll, keep, kept } from "keeping.js";
import { offerLesson, teach } from "lesson.js";
import { drawResults, follow, redrawForPrint } from "results.js";
import { select } from "selection.js";
import { GONE, extract, post } from "server.js";
import { chosenSource, startSources } from "sources.js";
import { changed } from "state.js";
import { summarise } from "summary.js";
import { movedThresholds, setDefaultThresholds, startThresholds } from "thresholds.js";

const { choices, outline, maxUploadBytes } = JSON.parse(byId("settings").textContent);
let running = null; // the AbortController of the run
let shown = null; // the result on screen, with the request that gave it
let state = {};

const currentRequest = () => ({ ...chosenSource(), schema_text: schemaText(), ...movedThresholds });
const work = () => ({
  documents: shown.documents,
  schema_text: shown.request.schema_text,
  corrections: correctionsToSend(),
});

async function run({ reveals }) {
  stop("");
  const request = currentRequest();
  if (request.documents === null) {
    byId("text").focus();
    return stop("Paste some text, or upload files, first.");
  }
  const { signal } = (running = new AbortController());
  const started = Date.now();
  showState();
  showProgress(0, 0, 0);
  if (reveals) byId("actions").scrollIntoView({ block: "nearest" });
  try {
    const result = await extract(request, signal, (share, cells) => showProgress(share, cells, Date.now() - started));
    keep("result", { ...result, request });
    show({ ...result, request });
    stop("");
    if (reveals && byId("records").getBoundingClientRect().top > innerHeight * 0.7) byId("result").scrollIntoView();
  } catch (error) {
    if (!signal.aborted) stop(error.message);
  }
}

// The last result stays.
function stop(message) {
  running?.abort();
  running = null;
  byId("message").textContent = message;
  showState();
}

function show(result) {
  [shown, state] = [{ ...result, findings: linkFindings(result.findings) }, {}];
  applyCorrections(shown.findings);
  byId("result").hidden = false;
  draw();
}

function showState() {
  const isStale = Boolean(shown) && Object.entries(currentRequest()).some(([name, now]) => now !== shown.request[name]);
  byId("running").hidden = !running;
  byId("result").ariaBusy = Boolean(running);
  byId("stale").hidden = !isStale || Boolean(running);
  byId("downloads").disabled = isStale || Boolean(running);
  if (shown) offerLesson(shown.findings, !byId("downloads").disabled);
}

// What went wrong with the earlier inputs says nothing of these.
function inputsChanged() {
  byId("message").textContent = "";
  showState();
}

function showProgress(share, cells, milliseconds) {
  const stage =
    share === null ? "Waiting for the model" : cells ? `${figure(cells)} cells read` : `${Math.floor(100 * share)}%`;
  if (cells) byId("progress").removeAttribute("value");
  else byId("progress").value = share ?? 0;
  byId("stage").textContent = `${stage}, ${Math.round(milliseconds / 1000)} s`;
}

function draw(pageSize) {
  if (!shown) return;
  const selection = select(shown.findings, {});
  byId("summary").textContent = summarise(shown.findings, selection);
  fill(
    byId("warnings"),
    shown.warnings.map((warning) => element("li", "", warning)),
  );
  keepingFocus(() => drawResults(shown.findings, selection, state, change, pageSize));
  showState();
}

function change(changes) {
  state = changed(state, changes);
  draw();
  follow(changes);
}

async function download(name) {
  try {
    save(name, await (await post(`downloads/${name}`, work())).blob());
    byId("message").textContent = "";
  } catch (error) {
    byId("message").textContent = error.message;
    byId("message").scrollIntoView({ block: "nearest" });
  }
}

async function startOver() {
  if (!confirm("Remove your texts, files, schemas and corrections from this browser?")) return;
  forgetCorrections();
  await forgetAll();
  location.reload();
}

loadCorrections("local", () => draw());
startEditor(choices, outline, setDefaultThresholds, inputsChanged);
startSources(maxUploadBytes, () => run({ reveals: !byId("problems").children.length }), inputsChanged);
startThresholds(() => run({ reveals: false }));
if (kept.result) show(kept.result);
redrawForPrint(draw);
byId("extract").addEventListener("click", () => run({ reveals: true }));
byId("stop").addEventListener("click", () => stop("Stopped."));
byId("teach").addEventListener("click", () => teach(work(), showState));
byId("start-over").addEventListener("click", startOver);
byId("records").addEventListener("input", showState);
for (const button of byId("downloads").elements) button.addEventListener("click", () => download(button.name));
addEventListener("serverback", () => {
  for (const node of document.querySelectorAll("p.faults")) if (node.textContent === GONE) node.textContent = "";
});
document.body.inert = false;
