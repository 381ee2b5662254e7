// The controls that hold one value. Text that is no number is sent as it is, and the server says what is wrong.
import { button, changed, make } from "./dom.js";
import { Field } from "./field.js";

// The pages write a true minus, so one may be pasted.
const numeric = (text) => (/^[-−+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i.test(text) ? Number(text.replace("−", "-")) : text);
const pieces = (text, separator) => text.split(separator).map((piece) => piece.trim()).filter(Boolean);

function json(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const READINGS = {
  text: { parse: String, show: String },
  number: { parse: numeric, show: String },
  // A comma between digits may be a decimal one, so only whole numbers are split there.
  integers: { parse: (text) => pieces(text, /[\s,]+/).map(numeric), show: (all) => [all].flat().join(", ") },
  numbers: { parse: (text) => pieces(text, /,?\s+/).map(numeric), show: (all) => [all].flat().join(", ") },
  lines: { parse: (text) => pieces(text, "\n"), show: (all) => all.join("\n") },
  codes: { parse: (text) => pieces(text, "\n").map(numeric), show: (all) => all.join("\n") },
  json: { parse: json, show: (value) => (typeof value === "string" ? value : JSON.stringify(value)) },
};

export class Text extends Field {
  constructor(spec, choices) {
    super(spec, choices);
    const tag = ["lines", "codes", "json"].includes(spec.reading) ? "textarea" : "input";
    const typing = { placeholder: spec.example, autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    this.labelled(make(tag, { id: this.id, "aria-required": spec.required && "true", ...typing, ...this.described }));
  }

  get value() {
    const text = this.input.value.trim(), value = text ? READINGS[this.spec.reading].parse(text) : null;
    return this.spec.single && value?.length === 1 ? value[0] : value;
  }

  set(value) {
    this.input.value = value === null ? "" : READINGS[this.spec.reading].show(value);
  }
}

export class Flag extends Field {
  constructor(spec, choices) {
    super(spec, choices);
    this.labelled(make("input", { type: "checkbox", id: this.id, ...this.described }));
  }

  get value() {
    return this.input.checked;
  }

  set(value) {
    this.input.checked = value;
  }
}

export class Choice extends Field {
  constructor(spec, choices) {
    super(spec, choices);
    const blank = spec.nullable || (spec.source && this.options.length !== 1) ? [{ value: null, label: spec.example ?? (spec.nullable ? "Not set" : "Choose…") }] : [];
    this.offered = [...blank, ...this.options];
    this.about = make("p", { class: "hint" });
    const select = make("select", { id: this.id, oninput: () => this.explain(), ...this.described });
    select.append(...this.offered.map(({ label }) => make("option", {}, label)));
    this.labelled(select, this.about);
  }

  get chosen() {
    return this.offered[this.input.selectedIndex];
  }

  get value() {
    return this.chosen.value;
  }

  set(value) {
    const place = (wanted) => this.offered.findIndex((option) => option.value === wanted);
    this.input.selectedIndex = [place(value), place(this.spec.default), 0].find((at) => at >= 0);
    this.explain();
  }

  explain() {
    this.about.textContent = this.chosen.about ?? "";
  }
}

export class Ticks extends Field {
  constructor(spec, choices) {
    super(spec, choices);
    this.boxes = this.options.map(() => make("input", { type: "checkbox" }));
    const ticks = this.options.map(({ label }, at) => make("label", {}, this.boxes[at], label));
    const shortcuts = (spec.shortcuts ?? []).map(({ label, value }) =>
      button(label, () => (this.set(value), changed(this.element)), { class: "small" }),
    );
    this.framed(make("div", { class: "row" }, ticks), make("div", { class: "row" }, shortcuts));
  }

  get value() {
    const ticked = this.options.filter((_, at) => this.boxes[at].checked).map(({ value }) => value);
    return ticked.length ? ticked : null;
  }

  set(values) {
    this.options.forEach(({ value }, at) => (this.boxes[at].checked = values?.includes(value)));
  }
}
