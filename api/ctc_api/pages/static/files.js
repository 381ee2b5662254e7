// Files, chosen or dropped. Each is uploaded at once, and the control's value is their ids.
import { button, changed, make, prose } from "./dom.js";
import { Field } from "./field.js";
import { send } from "./requests.js";

const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

export class Files extends Field {
  entries = [];
  // One at a time, so that the browser keeps a connection for the rest of the page.
  arrived = Promise.resolve();

  constructor(spec, choices) {
    super(spec, choices);
    const onchange = () => (this.add([...input.files]), (input.value = ""));
    const input = make("input", { type: "file", id: this.id, multiple: !spec.single, onchange, ...this.described });
    this.list = make("ul", { class: "uploads", "aria-live": "polite" });
    this.labelled(input, this.list);
    const invitation = make("span", { class: "zone", "aria-hidden": "true" }, `Drop ${spec.single ? "a file" : "files"} here, or `, make("u", {}, "choose"));
    input.replaceWith(make("div", { class: "drop" }, invitation));
    invitation.before(input);
  }

  get value() {
    const ids = [...new Set(this.entries.map(({ id }) => id).filter(Boolean))];
    return (this.spec.single ? ids[0] : ids.length && ids) || null;
  }

  get isIncomplete() {
    return this.entries.some(({ id }) => !id);
  }

  // A record with one of its files left out would look whole.
  get objection() {
    if (this.isIncomplete) return "Not every file has arrived. Remove those that failed, and choose them again.";
    return this.spec.required && !this.entries.length && "Choose a file.";
  }

  // The same value again leaves the uploads that are under way.
  set(ids) {
    if (JSON.stringify(ids) === JSON.stringify(this.value)) return;
    this.clear();
    for (const id of [ids ?? []].flat()) Object.assign(this.enter(this.choices.file[id] ?? id), { id }).state.append("uploaded");
  }

  clear() {
    [...this.entries].forEach((entry) => this.remove(entry));
  }

  add(files) {
    if (this.spec.single && files.length) this.clear();
    for (const file of this.spec.single ? files.slice(0, 1) : files) {
      const entry = this.enter(file.name);
      entry.state.append(make("progress", { value: 0, "aria-label": `Upload of ${file.name}` }));
      this.arrived = this.arrived.then(() => this.upload(file, entry));
    }
    changed(this.element);
  }

  async upload(file, entry) {
    const { signal } = entry.stopper, onprogress = (share) => (entry.state.firstChild.value = share);
    if (signal.aborted) return;
    try {
      ({ id: entry.id } = await send("POST", `v1/files?name=${encodeURIComponent(file.name)}`, file, { onprogress, signal }));
      this.choices.file[entry.id] = file.name;
      entry.state.replaceChildren(`${size(file.size)}, uploaded`);
    } catch (error) {
      const cause = error.code === "empty_upload" ? "It is empty. Download it again." : error.message;
      entry.state.replaceChildren(make("span", { class: "fault" }, prose(cause)));
    }
    changed(this.element);
  }

  enter(name) {
    const entry = { state: make("span"), stopper: new AbortController() };
    const remove = () => (this.remove(entry), this.input.focus(), changed(this.element));
    entry.row = make("li", {}, make("strong", {}, name), entry.state, button("Remove", remove, { class: "small", "aria-label": `Remove ${name}` }));
    this.entries.push(entry);
    this.list.append(entry.row);
    return entry;
  }

  remove(entry) {
    entry.stopper.abort();
    entry.row.remove();
    this.entries.splice(this.entries.indexOf(entry), 1);
  }
}
