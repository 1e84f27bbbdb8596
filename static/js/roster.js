// The server takes only so many fields: send the ticked rows of a roster alone.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const form = detail.elt.closest(".roster form");
  if (!form) return;
  const ticked = new Set(detail.formData.getAll("fighters"));
  const ofOthers = (name) => /^(copies|side|hidden)-/.test(name) && !ticked.has(name.slice(name.indexOf("-") + 1));
  for (const name of [...detail.formData.keys()].filter(ofOthers)) detail.formData.delete(name);
}, true); // It captures, to come before acts.js tells from the fields whether this is an act sent again.

// A number of copies ticks its row, and the forecast then compares the sizes of that mob.
document.addEventListener("input", ({ target }) => {
  if (!target.matches(".roster [name^=copies-]")) return;
  if (target.value > 0) target.closest("tr").querySelector("[name=fighters]").checked = true;
  target.form.querySelector("[data-forecast-of]").dataset.mob = target.name.slice("copies-".length);
});

// A click on one of those sizes chooses it.
document.addEventListener("click", ({ target }) => {
  const column = target.closest("[data-size-of]");
  if (!column) return;
  const copies = column.form.elements[column.dataset.sizeOf];
  copies.value = column.dataset.size;
  copies.dispatchEvent(new Event("input", { bubbles: true }));
});
