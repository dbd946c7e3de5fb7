// Ties a document's text to its table. Pointing lights a mention; a click pins one until the next click.

import { isSelecting } from "dom.js";

const LINKED = "mark.span, tbody tr";
let unpin = null;

document.addEventListener("click", () => unpin?.(), { capture: true });
document.addEventListener("keydown", (event) => event.key === "Escape" && unpin?.());

export function linkPanes(panes) {
  const nodes = [...panes.querySelectorAll(LINKED)];
  const nodesOf = (pairs, isSame) => nodes.filter((node) => node.parts.some((a) => pairs.some((b) => isSame(a, b))));
  const light = (pairs) => {
    const lit = new Set(nodesOf(pairs, (a, b) => a[0] === b[0]));
    for (const node of nodes) node.classList.toggle("lit", lit.has(node));
    panes.classList.toggle("focused", lit.size > 0);
  };
  const point = (event) => panes.matches(".holding") || light(event.target.closest?.(LINKED)?.parts ?? []);
  const choose = (event) => {
    const clicked = event.target.closest(LINKED);
    if (!clicked || isSelecting(clicked)) return;
    unpin?.();
    const pinned = nodesOf(clicked.parts, (a, b) => a[0] === b[0] && a[1] === b[1]);
    light(clicked.parts);
    panes.classList.add("holding");
    for (const node of pinned) node.classList.add("pinned");
    unpin = () => {
      unpin = null;
      panes.classList.remove("holding");
      for (const node of pinned) node.classList.remove("pinned");
      light([]);
    };
    const inOtherPane = (node) => node.tagName !== clicked.tagName;
    reveal(pinned.find(inOtherPane) ?? nodes.find((node) => node.matches(".lit") && inOtherPane(node)));
  };
  for (const name of ["pointerover", "pointerleave", "focusin"]) panes.addEventListener(name, point);
  panes.addEventListener("focusout", () => panes.matches(".holding") || light([]));
  panes.addEventListener("click", choose);
  panes.addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
}

// Within its pane, and then within the window, whose scroll padding keeps it clear of the filter bar.
function reveal(target) {
  scrollPaneTo(target);
  target?.scrollIntoView({ block: "nearest" });
}

export function scrollPaneTo(target) {
  const pane = target?.closest(".panes > *, .evidence ol");
  pane?.scrollBy(0, target.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3);
}
