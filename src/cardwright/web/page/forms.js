// Keep a form's fields as they are typed, and put back those from last time.

import { keep, pin, recall, recallHere } from "./storage.js";

// A form that an earlier release kept may lack a field, which then had the value in `former`.
// Gives a function that keeps the fields that the page itself has changed.
export function remember(form, former = {}) {
  const fields = [...form.elements].filter((field) => field.name);
  const property = (field) => (field.type === "checkbox" ? "checked" : "value");
  const last = recallHere(form.id);
  const before = last ? { ...former, ...last } : {};
  for (const field of fields) {
    const usual = field[property(field)];
    field[property(field)] = before[field.name] ?? usual;
    if (field.selectedIndex === -1) field.value = usual;
  }
  const valuesOf = (some) =>
    Object.fromEntries(some.map((field) => [field.name, field[property(field)]]));
  // Another tab may have changed the other fields, so what is stored for them stays.
  const save = (...changed) => {
    keep(form.id, { ...valuesOf(fields), ...recall(form.id), ...valuesOf(changed) });
    pin(form.id, valuesOf(fields));
  };
  form.addEventListener("input", ({ target }) => fields.includes(target) && save(target));
  return save;
}
