// Making elements. Text is only ever set as text, so nothing that a user typed can become markup.
export const root = new URL("..", import.meta.url).pathname.slice(0, -1);

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value || value === 0) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (label, onclick, attributes) => make("button", { type: "button", onclick, ...attributes }, label);

let made = 0;
export const newId = () => `control-${++made}`;

// Tells the form of a change that no key or tick made.
export const changed = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

const plural = (kind) => (kind === "study" ? "studies" : `${kind}s`);
// Of the kinds that have a page.
const ID = /\b((?:dataset|classification|study|evaluation|assignment|forecast|impact|projection|lamb_grid)_[0-9a-f]{16})\b/;

// A resource's path, among the pages and in the API alike.
export const pathOf = (id) => `${plural(id.slice(0, id.lastIndexOf("_")))}/${id}`;
export const pageOf = (id) => `${root}/${pathOf(id)}`;

// A message, with what it puts between backticks as code, and its ids as links.
export function prose(message) {
  const linked = (text) => text.split(ID).map((part, at) => (at % 2 ? make("a", { href: pageOf(part) }, part) : part));
  return message.split(/`([^`]+)`/).flatMap((part, at) => (at % 2 ? make("code", {}, part) : linked(part)));
}
