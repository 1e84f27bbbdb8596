// A file or a paste past the limit is refused before it is sent, and stays where it is.
document.addEventListener("input", ({ target: field }) => {
  const { mostBytes, tooLarge } = field.form?.dataset || {};
  if (!mostBytes || !["file", "text"].includes(field.name)) return;
  const size = field.files ? field.files[0]?.size : new Blob([field.value]).size;
  const alert = document.getElementById("too-large");
  field.setCustomValidity(size > Number(mostBytes) ? tooLarge : "");
  alert.hidden = field.form.checkValidity();
  alert.textContent = alert.hidden ? "" : tooLarge;
  if (alert.hidden) alert.removeAttribute("role");
  else alert.setAttribute("role", "alert");
});
