// Building the page. Users' strings only ever become text nodes and attribute values, never markup.

export const byId = (id) => document.getElementById(id);
export const figure = (number) => number.toLocaleString("en", { maximumFractionDigits: 6 });
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

// Children may come in lists. Those that are null, false or empty are left out.
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

// "key" tells the button from the others, so that it can have the focus again once it is redrawn.
export function button(className, key, onClick, ...children) {
  const node = element("button", className, children);
  node.type = "button";
  node.dataset.key = key;
  node.addEventListener("click", onClick);
  return node;
}

export function keepingFocus(redraw) {
  const key = document.activeElement?.dataset?.key;
  redraw();
  if (key) document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

// A click that ends a drag over some words asks for nothing more.
export const isSelecting = (node) => !getSelection().isCollapsed && getSelection().containsNode(node, true);

export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// A name such as "ExplosiveDevice" may wrap between its words.
export function breakable(name) {
  return name.split(/(?<=[._])|(?<=\p{Ll})(?=\p{Lu})/u).map((word, index) => [index && element("wbr"), word]);
}
