// The journal page: entries are struck through where they stand, and what is being read does not move.
(() => {
  let anchor = null, anchorTop = 0;

  document.addEventListener("live:before", () => {
    const rows = [...document.querySelectorAll(".journal-row")];
    const pastTheNewest = rows[0]?.getBoundingClientRect().top < 0;
    anchor = pastTheNewest ? rows.find((row) => row.getBoundingClientRect().top >= 0) || rows.at(-1) : null;
    anchorTop = anchor?.getBoundingClientRect().top;
  });

  document.addEventListener("live:after", () => {
    if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - anchorTop);
  });

  function strikeUndone() {
    for (const template of document.querySelectorAll("[data-region=undone] template")) {
      const row = document.getElementById(`row-${template.dataset.part}`);
      if (!row || row.querySelector(".undone")) continue;
      const hadFocus = row.contains(document.activeElement);
      const struck = document.importNode(template.content.firstElementChild, true);
      row.replaceWith(struck);
      htmx.process(struck);
      if (anchor === row) anchor = struck;
      if (hadFocus) struck.querySelector("a").focus({ preventScroll: true });
    }
  }

  // A page of older entries may have been on its way during an Undo.
  for (const name of ["live:undone", "htmx:afterSettle"]) document.addEventListener(name, strikeUndone);
})();
