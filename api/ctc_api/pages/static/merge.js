// Makes a part of the page like a fresh copy of it. Nodes are changed in place, so the reader keeps their focus,
// their scrolling and what they have opened or typed.
const WHOLE = "form, dialog, spec-form";
// Scripts and readers change these, so the server's changes are told by what it sent before.
const sent = new WeakMap(), touched = new Set();
const remember = (part) => {
  for (const one of [part, ...part.querySelectorAll(WHOLE)]) if (one.matches(WHOLE)) sent.set(one, one.outerHTML);
};
remember(document.body);
for (const name of ["input", "drop", "submit"]) {
  document.addEventListener(name, ({ target }) => touched.add(target.closest?.("form")), true);
}

const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
const within = (node, selector) => (isElement(node) ? [node, ...node.querySelectorAll(selector)].filter((one) => one.matches(selector)) : []);
const hasFocus = (node) => node.contains(document.activeElement);
const isInUse = (node) => within(node, WHOLE).some((one) => one.open || touched.has(one) || hasFocus(one));

// Nodes with the same key are the same thing, at two times. A row goes by what it leads to.
function key(node) {
  if (!isElement(node)) return `${node.nodeName} after ${node.previousElementSibling?.nodeName}`;
  const name = {
    A: () => node.rel || node.getAttribute("href"),
    LI: () => node.querySelector("a")?.getAttribute("href"),
    TR: () => node.querySelector("a")?.getAttribute("href"),
    DETAILS: () => node.querySelector("summary")?.textContent,
    DIV: () => node.classList[0],
  }[node.nodeName];
  return `${node.nodeName} ${node.id || node.dataset.job || name?.()}`;
}

// Gives the node that is to stand in the page.
function updated(shown, fresh) {
  if (!isElement(shown)) {
    if (shown.data !== fresh.data) shown.data = fresh.data;
  } else if (!shown.matches(WHOLE)) {
    for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (name === "open" || value === shown.getAttribute(name)) continue;
      if (value === null) shown.removeAttribute(name);
      else shown.setAttribute(name, value);
    }
    merge(shown, fresh);
  } else if (sent.get(shown) !== fresh.outerHTML && !isInUse(shown)) {
    remember(fresh);
    shown.replaceWith(fresh);
    return fresh;
  }
  return shown;
}

export function merge(shown, fresh) {
  const spare = new Map();
  for (const node of shown.childNodes) spare.set(key(node), [...(spare.get(key(node)) ?? []), node]);
  const pairs = [...fresh.childNodes].map((node) => [spare.get(key(node))?.shift(), node]);
  const wanted = pairs.map(([twin, node]) => {
    if (twin) return updated(twin, node);
    if (isElement(node)) remember(node);
    return node;
  });
  for (const gone of [...spare.values()].flat()) if (!isInUse(gone)) gone.remove();

  // A node that moves loses its focus and its place as a modal dialog, so the others move around it.
  let next = shown.firstChild;
  for (const node of wanted) {
    if (node === next || (node.parentNode === shown && (hasFocus(node) || within(node, "dialog[open]").length))) next = node.nextSibling;
    else shown.insertBefore(node, next);
  }
}
