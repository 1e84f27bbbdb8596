// The admin site's forms keep drafts too, once its own scripts have set up their inline rows.
addEventListener("DOMContentLoaded", () => window.django?.jQuery(() => {
  const form = document.querySelector(".change-form #content-main > form");
  if (!form) return;
  const rowOf = (name) => name.match(/^(\w+)-(\d+)-/);
  paravent.guard(form, {
    // Rows are numbered by their place, which may have changed since the draft. Their id has not.
    nameOf(field) {
      const row = rowOf(field.name);
      return row ? `${field.name} ${field.form.elements[`${row[0]}id`]?.value}` : field.name;
    },
    makeRoom(names) {
      for (const [, group, place] of names.filter((name) => name.endsWith(" ")).map(rowOf)) {
        const missing = Number(place) + 1 - form.elements[`${group}-TOTAL_FORMS`].value;
        for (let added = 0; added < missing; added++) form.querySelector(`#${group}-group .add-row a`)?.click();
      }
    },
  });
}));
