// A click on `a line` of the GM's text copies it to the command box, which shows what Enter would do.
document.addEventListener("click", (event) => {
  const line = event.target.closest(".scene-text :not(pre) > code"), box = document.querySelector("#command input");
  if (!line || !box) return;
  box.value = line.textContent;
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
});
