// What every control of a form has. A subclass adds `set(value)`, and `value`, which is null while it is empty.
import { make, newId, prose } from "./dom.js";

export class Field {
  constructor(spec, choices) {
    Object.assign(this, { spec, choices, id: newId() });
    this.fault = make("p", { class: "fault", id: `${this.id}-fault`, hidden: true });
    this.hint = spec.hint && make("p", { class: "hint", id: `${this.id}-hint` }, prose(spec.hint));
    this.described = { "aria-describedby": `${this.id}-fault ${this.id}-hint` };
  }

  // Lay out one input under its label.
  labelled(input, ...more) {
    this.input = input;
    const label = make("label", { for: this.id }, this.spec.label);
    this.element = make("div", { class: `field ${this.spec.kind}` }, label, input, this.fault, ...more, this.hint);
  }

  // Or several under a legend.
  framed(...inputs) {
    const legend = make("legend", {}, this.spec.label);
    this.element = make("fieldset", { class: this.spec.kind, ...this.described }, legend, this.hint, this.fault, ...inputs);
  }

  get options() {
    return this.spec.source ? this.choices[this.spec.source] : this.spec.options;
  }

  // The controls within it that count now, each with its key in the request.
  get parts() {
    return [];
  }

  // What the request says of it: nothing if it is at its default, unless a preset would then set it.
  read(preset) {
    const { value, spec } = this;
    if (preset === undefined && JSON.stringify(value) === JSON.stringify(spec.default ?? null)) return undefined;
    return value ?? (spec.nullable ? null : undefined);
  }

  reset(value) {
    this.set(value === undefined ? this.spec.default ?? null : value);
  }

  // Itself and all within it, each with its path.
  *walk(path = []) {
    yield [path, this];
    for (const [key, part] of this.parts) yield* part.walk([...path, key]);
  }

  // Steps that name no control, such as a union's tag, are passed over.
  find(path) {
    return path.reduce((found, step) => found.parts.find(([key]) => key === step)?.[1] ?? found, this);
  }

  // A value that may take several forms has a fault for each, of which the first is the likeliest.
  refuse(message) {
    if (this.fault.hidden) this.fault.replaceChildren(...prose(message));
    this.fault.hidden = false;
    this.input?.setAttribute("aria-invalid", "true");
    this.unfold();
  }

  forgive() {
    this.fault.replaceChildren();
    this.fault.hidden = true;
    this.input?.removeAttribute("aria-invalid");
  }

  unfold() {
    for (let fold = this.element; (fold = fold.parentElement?.closest("details")); ) fold.open = true;
  }

  focus() {
    this.element.querySelector("input, select, textarea, button")?.focus({ preventScroll: true });
    this.fault.scrollIntoView({ block: "center" });
  }
}
