// What a player types in a dialog stays on the device until it is saved, with the text that it was typed over.
(() => {
  const { drafts } = paravent, keyOf = (form) => `unsent ${form.getAttribute("hx-post")}`;

  document.addEventListener("input", ({ target: { form } }) => {
    if (form?.matches(".writing")) drafts.write(keyOf(form), [form.text.value, form.seen.value]);
  });
  document.addEventListener("paravent:acted", ({ target }) => target.matches(".writing") && drafts.drop(keyOf(target)));
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    const form = target.querySelector(".writing"), draft = form && drafts.read(keyOf(form));
    if (draft) [form.text.value, form.seen.value] = draft;
  });
})();
