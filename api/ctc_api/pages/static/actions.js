// The small changes: rename, alias, delete and cancel. Each is a plain form that names its request.
import { prose } from "./dom.js";
import { send } from "./requests.js";

const valueOf = (input) => (input.type === "checkbox" ? input.checked : input.value.trim() || input.dataset.empty || null);

// One request for each changed input. No two may hold the same name, so one that passes to another input is first given up.
function renamings(inputs) {
  const changed = inputs.filter((input) => valueOf(input) !== (input.defaultValue || input.dataset.empty));
  const passes = (input) => changed.some((other) => other !== input && valueOf(other).toLowerCase() === input.defaultValue.toLowerCase());
  const request = (input, value) => [input.dataset.path, { [input.name]: value }, input];
  return [...changed.filter(passes).map((input) => request(input, input.dataset.empty)), ...changed.map((input) => request(input, valueOf(input)))];
}

// One request for the form, unless its inputs have paths of their own.
function requests(form) {
  const inputs = [...form.elements].filter((input) => input.name);
  if (!form.dataset.path) return renamings(inputs);
  const body = Object.fromEntries(inputs.map((input) => [input.name, valueOf(input)]));
  const path = form.dataset.path.replace(/\{(\w+)\}/, (_, name) => encodeURIComponent([body[name], delete body[name]][0]));
  return [[path, inputs.length ? body : undefined, inputs.find((input) => input.type === "text")]];
}

document.addEventListener("submit", async (event) => {
  const form = event.target, fault = form.querySelector(".fault");
  if (!form.dataset.method) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  for (const [path, body, input] of requests(form)) {
    try {
      await send(form.dataset.method, `v1/${path}`, body);
      // It is saved even if a later one is refused, and the next attempt must start from that.
      if (input?.dataset.path) input.defaultValue = body[input.name];
    } catch (error) {
      fault.replaceChildren(...prose(error.message));
      fault.hidden = false;
      form.querySelector(`[data-after="${error.code}"]`)?.removeAttribute("hidden");
      input?.after(fault);
      input?.focus();
      form.ariaBusy = null;
      return;
    }
  }
  if (form.dataset.then) location.replace(form.dataset.then);
  else location.reload();
});

// What was given up last time must not be sent now, least of all a tick that overrides a refusal.
function openAfresh(dialog) {
  dialog.querySelector("form").reset();
  for (const part of dialog.querySelectorAll(".fault, [data-after]")) part.hidden = true;
  dialog.showModal();
  dialog.querySelector("input[type=text]")?.select();
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.opens) openAfresh(document.getElementById(target.dataset.opens));
  if ("closes" in target.dataset) target.closest("dialog").close();
});
