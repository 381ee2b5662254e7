// The controls that hold others, and the table of all kinds. The server describes each from a request's spec.
import { button, changed, make } from "./dom.js";
import { Field } from "./field.js";
import { Files } from "./files.js";
import { Choice, Flag, Text, Ticks } from "./inputs.js";
import { RegionMap } from "./region.js";

class Group extends Field {
  constructor(spec, choices) {
    super(spec, choices);
    this.fields = spec.fields.map((field) => [field.name, control(field, choices)]);
    const [open, folded] = [false, true].map((is) => this.fields.map(([, field]) => field).filter(({ spec }) => Boolean(spec.folded) === is));
    const laidOut = (fields) => make("div", { class: "fields" }, fields.map(({ element }) => element));
    const fold = (summary, fields) => make("details", {}, make("summary", {}, summary), laidOut(fields));
    // A group is long, so it has a fold of its own.
    const [small, groups] = [false, true].map((is) => folded.filter((field) => (field instanceof Group && !field.on) === is));
    const more = small.length && fold(`More: ${small.map(({ spec }) => spec.name.replaceAll("_", " ")).join(", ")}`, small);
    this.body = make("div", {}, laidOut(open), more, groups.map((group) => fold(group.spec.label, [group])));
    this.framed(this.body);
  }

  get parts() {
    return this.fields.filter(([, field]) => !field.element.hidden);
  }

  said(preset) {
    const said = this.parts.map(([name, field]) => [name, field.read(preset?.[name])]);
    return Object.fromEntries(said.filter(([, value]) => value !== undefined));
  }

  read(preset) {
    const said = this.said(preset), isEmpty = Object.values(said).every((value) => value === null);
    if (isEmpty && this.spec.nullable) return preset === undefined ? undefined : null;
    return Object.keys(said).length || this.spec.required ? said : undefined;
  }

  set(values) {
    for (const [name, field] of this.fields) field.reset(values?.[name]);
  }
}

// A group whose defaults already mean something, so that it has to be switched on.
class Switched extends Group {
  constructor(spec, choices) {
    super(spec, choices);
    this.on = make("input", { type: "checkbox", oninput: () => (this.body.hidden = !this.on.checked) });
    this.element.firstChild.replaceChildren(make("label", {}, this.on, spec.label));
  }

  read(preset) {
    if (this.on.checked) return this.said(preset);
    return preset === undefined ? undefined : null;
  }

  set(values) {
    super.set(values);
    this.body.hidden = !(this.on.checked = values !== null);
  }
}

class Region extends Group {
  constructor(spec, choices) {
    super(spec, choices);
    const draw = (box) => (this.set(box), changed(this.element));
    this.map = new RegionMap(draw);
    this.body.append(button("Clear the region", () => draw(null), { class: "small" }));
    this.body.before(this.map.element);
  }

  follow(extent) {
    this.map.show(this.said(), extent);
  }
}

// One of several groups, told apart by their `name`.
class Union extends Field {
  constructor(spec, choices) {
    super(spec, choices);
    const options = spec.fields.map(({ name, label, hint }) => ({ value: name, label, about: hint }));
    this.choice = new Choice({ kind: "choice", label: spec.label, options });
    // What the next has too, such as k, stays as it was typed.
    this.choice.input.addEventListener("input", () => this.set({ ...this.group.said(), name: this.choice.value }));
    this.slot = make("div");
    this.element = make("div", { class: "union" }, this.choice.element, this.fault, this.slot);
  }

  get parts() {
    return this.group.parts;
  }

  read(preset) {
    const name = this.choice.value;
    return { name, ...this.group.said(preset?.name === name ? preset : undefined) };
  }

  set(values) {
    this.choice.set(values?.name);
    this.group = new Group(this.spec.fields.find(({ name }) => name === this.choice.value), this.choices);
    this.group.set(values);
    this.slot.replaceChildren(this.group.body);
  }
}

class List extends Field {
  rows = [];

  constructor(spec, choices) {
    super(spec, choices);
    const another = () => (this.add().focus(), changed(this.element));
    this.adder = button(`Add ${spec.item.label.toLowerCase()}`, another, { class: "small" });
    this.framed(this.adder);
  }

  get parts() {
    return this.rows.map((row, at) => [at, row]);
  }

  read() {
    const items = this.rows.map((row) => row.read() ?? null);
    return items.length ? items : undefined;
  }

  set(values) {
    this.rows.splice(0).forEach((row) => row.element.parentElement.remove());
    for (const value of values ?? []) this.add(value);
    if (this.spec.required && !this.rows.length) this.add();
  }

  add(value) {
    const row = control(this.spec.item, this.choices);
    const remove = () => (this.rows.splice(this.rows.indexOf(row), 1), card.remove(), this.adder.focus(), changed(this.element));
    const card = make("div", { class: "item" }, row.element, button("Remove", remove, { class: "small" }));
    row.reset(value);
    this.rows.push(row);
    this.adder.before(card);
    return row;
  }
}

// An object whose keys the user chooses. Each row is a group of a key and its value.
class Mapping extends List {
  get pairs() {
    return this.rows.map((row) => row.fields.map(([, field]) => field.read()));
  }

  get parts() {
    return this.pairs.map(([key], at) => [key ?? "", this.rows[at]]);
  }

  get objection() {
    const keys = this.pairs.map(([key]) => key);
    return (keys.includes(undefined) || new Set(keys).size < keys.length) && "Give each a name of its own.";
  }

  read() {
    return this.rows.length ? Object.fromEntries(this.pairs.map(([key, value]) => [key ?? "", value ?? []])) : undefined;
  }

  set(values) {
    const isList = this.spec.item.fields[1].kind === "list";
    super.set(values && Object.entries(values).map(([key, value]) => ({ key, value: isList ? [value].flat() : value })));
  }
}

const KINDS = { text: Text, flag: Flag, choice: Choice, ticks: Ticks, files: Files, group: Group, switched: Switched, region: Region, union: Union, list: List, mapping: Mapping };

export function control(spec, choices) {
  return new KINDS[spec.kind](spec, choices);
}
