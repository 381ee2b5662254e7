// <spec-form>: a request's controls, its matching command, and each refusal beside the control that settles it.
import { control } from "./controls.js";
import { pageOf, pathOf } from "./dom.js";
import { send } from "./requests.js";

const isObject = (value) => value?.constructor === Object;

function merged(under, over) {
  if (!isObject(under) || !isObject(over) || (over.name ?? under.name) !== under.name) return over;
  return { ...under, ...Object.fromEntries(Object.entries(over).map(([name, value]) => [name, merged(under[name], value)])) };
}

// What is left once a preset's own fields are taken away.
function without(values, preset) {
  const rest = (name, value) => (isObject(value) && isObject(preset[name]) ? without(value, preset[name]) : {});
  const left = Object.entries(values).map(([name, value]) => [name, name in preset ? rest(name, value) : value]);
  return Object.fromEntries(left.filter(([name, value]) => !(name in preset) || Object.keys(value).length));
}

class SpecForm extends HTMLElement {
  keys = new Map();

  connectedCallback() {
    if (this.top) return;
    this.setup = JSON.parse(this.querySelector("script").textContent);
    this.form = this.querySelector("form");
    this.top = control(this.setup.control, this.setup.choices);
    this.form.prepend(this.top.body, this.top.fault);
    Object.assign(this.setup.choices.file, history.state?.fileNames);
    this.fill(history.state?.draft ?? this.setup.values);
    if (this.setup.refusal) this.refuse(this.setup.refusal).focus();
    this.form.addEventListener("input", () => ((this.isEdited = true), this.follow()));
    this.form.addEventListener("focusout", () => this.keep());
    this.form.addEventListener("submit", (event) => (event.preventDefault(), this.submit()));
    this.named("preset")?.input.addEventListener("input", () => this.applyPreset());
    // A file that misses the mark would otherwise take the page's place.
    this.ondragover = (event) => event.preventDefault();
    this.ondrop = (event) => {
      const files = this.controls.filter((one) => one.spec.kind === "files" && one.element.checkVisibility());
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      (files.find((one) => one.element.contains(event.target)) ?? files[0])?.add([...event.dataTransfer.files]);
    };
  }

  get controls() {
    return [...this.top.walk()].map(([, one]) => one);
  }

  get body() {
    return this.top.said(this.preset);
  }

  // The body, and what waits in the controls that are hidden now.
  get draft() {
    const said = this.top.fields.map(([name, one]) => [name, one.read(this.preset[name])]);
    return Object.fromEntries(said.filter(([, value]) => value !== undefined));
  }

  // For Back and Reload. Files are kept only once all have arrived, or a part of a record would look whole.
  keep() {
    if (!this.isEdited) return;
    const draft = this.draft;
    for (const [name, one] of this.top.fields) if (one.spec.kind === "files" && one.isIncomplete) delete draft[name];
    history.replaceState({ draft, fileNames: this.setup.choices.file }, "");
  }

  named(name) {
    return this.top.fields.find(([key]) => key === name)?.[1];
  }

  fill(values) {
    this.preset = this.setup.presets[values.preset] ?? {};
    this.top.set(values);
    this.follow();
    for (const one of this.controls) if (one.spec.folded && one.read() !== undefined) one.unfold();
  }

  applyPreset() {
    const preset = this.named("preset").value, { start, presets } = this.setup;
    this.fill({ ...merged(merged(start, without(this.draft, this.preset)), presets[preset] ?? {}), preset });
  }

  // Whatever depends on other controls.
  follow() {
    for (const [, one] of this.top.fields) {
      const needs = Object.entries(one.spec.only_with ?? {});
      one.element.hidden = !needs.every(([name, wanted]) => ((this.named(name).choice ?? this.named(name)).value ?? "") === wanted);
    }
    const extents = new Map();
    for (const [path, one] of this.top.walk()) {
      const beside = one.parts.find(([name]) => name === "dataset")?.[1].chosen?.extent;
      extents.set(path.join(), beside ?? extents.get(path.slice(0, -1).join()));
      one.follow?.(extents.get(path.join()));
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (this.check().catch(() => {}), this.keep()), 250);
  }

  // The spec's faults. The command and the request are shown too, unless the form has moved on.
  async check() {
    const body = this.body, { faults, equivalents } = await send("POST", this.setup.check, body);
    if (JSON.stringify(body) === JSON.stringify(this.body)) this.querySelector(".equivalents").innerHTML = equivalents;
    return faults;
  }

  async submit() {
    if (this.form.ariaBusy) return;
    this.form.ariaBusy = "true";
    this.keep();
    for (const [, part] of this.top.fields) for (const [, one] of part.walk()) one.forgive();
    this.top.forgive();
    try {
      await Promise.all(this.controls.map((one) => one.arrived));
      const objections = this.controls.filter((one) => one.objection).map((one) => (one.refuse(one.objection), one));
      const refused = objections.length ? objections : (await this.check()).map(({ path, detail }) => this.refuse(detail, path));
      if (refused.length) refused[0].focus();
      else await this.post(this.body);
    } catch (error) {
      this.refuse(error.message).focus();
    }
    this.form.ariaBusy = null;
  }

  async post(body) {
    // The same request is sent under the same key, so one whose answer was lost makes no twin.
    const text = JSON.stringify(body);
    this.keys.set(text, this.keys.get(text) ?? crypto.getRandomValues(new Uint32Array(4)).join("-"));
    const made = await send("POST", this.setup.action, body, { headers: { "Idempotency-Key": this.keys.get(text) } });
    // The attempt that this mends holds no result. It stays if anything was made from it.
    if (this.setup.replaces) await send("DELETE", `v1/${pathOf(this.setup.replaces)}`).catch(() => {});
    location[this.setup.replaces ? "replace" : "assign"](pageOf(made.id));
  }

  refuse(message, path = []) {
    const found = this.top.find(path), one = found.parts.length ? this.settling(message, found) : found;
    one.refuse(message);
    return one;
  }

  // A message ends with its remedy, which names a field: in backticks, or else in plain words.
  settling(message, within) {
    const remedy = message.split(/(?<=\.) (?=[A-Z])/).at(-1), quoted = (text) => [...text.matchAll(/`([^`]+)`/g)].map((match) => match[1]);
    const paths = [...within.walk()].map(([path, one]) => [`.${path.join(".")}`, one]).sort(([a], [b]) => a.length - b.length);
    const isTop = within === this.top, names = [...quoted(remedy), ...(isTop ? [...(remedy.match(/\w+(\.\w+)*/g) ?? []), ...quoted(message), "files"] : [])];
    const found = names.map((name) => paths.find(([path]) => path.endsWith(`.${name}`))?.[1]).filter(Boolean);
    return (isTop || found.length === 1 ? found[0] : null) ?? within;
  }
}

customElements.define("spec-form", SpecForm);
