// A button with `data-copy` copies the field of that id.
(() => {
  async function copy(text) {
    if (navigator.clipboard) return navigator.clipboard.writeText(text);
    // A plain-HTTP LAN has no clipboard API.
    const area = Object.assign(document.createElement("textarea"), { value: text, className: "sr-only" });
    const focused = document.activeElement;
    (focused.closest("dialog") || document.body).append(area);
    area.select();
    const copied = document.execCommand("copy");
    area.remove();
    focused.focus();
    if (!copied) throw new Error("The browser refused to copy.");
  }

  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("button[data-copy]");
    if (!button) return;
    const field = document.getElementById(button.dataset.copy);
    // Where the browser refuses, the text is left selected, to be copied by hand.
    if (!(await copy(field.value).then(() => true, () => false))) return field.select();
    button.dispatchEvent(new Event("paravent:copied", { bubbles: true }));
    const label = button.textContent;
    button.textContent = document.body.dataset.copied;
    setTimeout(() => (button.textContent = label), 1500);
  });
})();
