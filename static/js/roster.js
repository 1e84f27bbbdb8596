// A roster has a row for everyone in the cast, and the server takes only so many fields: send the ticked rows alone.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const form = detail.elt.closest(".roster form");
  if (!form) return;
  const ticked = new Set(detail.formData.getAll("fighters"));
  const ofOthers = (name) => /^(copies|side|hidden)-/.test(name) && !ticked.has(name.slice(name.indexOf("-") + 1));
  for (const name of [...detail.formData.keys()].filter(ofOthers)) detail.formData.delete(name);
}, true); // It captures, to come before acts.js tells from the fields whether this is an act sent again.
