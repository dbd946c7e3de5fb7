// Teaching from the checked documents: its button, each column's score before and after, and the model.

import { button, byId, counted, element, figure, fill, save } from "dom.js";
import { keep, kept } from "keeping.js";
import { post } from "server.js";

let isTeaching = false;

export function offerLesson({ views }, isCurrent) {
  const count = views.filter((view) => view.isChecked).length;
  byId("teach").textContent = count ? `Teach from ${counted(count, "checked document")}` : "Teach";
  byId("teach").title = count ? "Every row of those documents counts as right" : "Confirm or correct some rows first";
  byId("teach").disabled = !count || !isCurrent || isTeaching;
}

export async function teach(request, onChange) {
  isTeaching = true;
  onChange();
  show(element("p", "", "Teaching, which can take minutes. Keep this page open."), element("progress"));
  byId("lesson").scrollIntoView({ block: "nearest" });
  try {
    const lesson = await (await post("lesson", request)).json();
    keep("lesson", lesson);
    drawLesson(lesson);
  } catch (error) {
    show(element("p", "faults", error.message));
  }
  isTeaching = false;
  onChange();
}

const show = (...content) => (fill(byId("lesson"), content).hidden = false);

function drawLesson({ columns, model, warnings }) {
  const line = (tag, cells) =>
    element(
      "tr",
      "",
      cells.map((cell) => element(tag, "", cell)),
    );
  const score = (value) => value?.toFixed(0) ?? "–";
  const lines = columns.map(({ type, role, found, values, before, after, kept }) =>
    line("td", [
      type,
      role,
      `${figure(found)} of ${figure(values)}`,
      score(before),
      score(after),
      kept ? "used" : "not used",
    ]),
  );
  const heading = line("th", [
    "Type",
    "Column",
    "Values found in the text",
    "Score before teaching",
    "After",
    "Lesson",
  ]);
  const download = () => save("model.zip", new Blob([Uint8Array.from(atob(model), (one) => one.charCodeAt(0))]));
  show(
    element("table", "", element("thead", "", heading), element("tbody", "", lines)),
    warnings.map((warning) => element("p", "faults", warning)),
    element(
      "p",
      "absent",
      button("button", "model", download, "Download the model"),
      " Unpack it, and run clio serve --model model.",
    ),
  );
}

if (kept.lesson) drawLesson(kept.lesson);
