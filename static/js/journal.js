// The journal page: entries are struck through and corrected where they stand, and what is being read does not move.
(() => {
  let anchor = null, anchorTop = 0;

  document.addEventListener("live:before", () => {
    const rows = [...document.querySelectorAll(".journal-row, .run")].filter((row) => !row.parentElement.closest(".run:not([open])"));
    const pastTheNewest = rows[0]?.getBoundingClientRect().top < 0;
    anchor = pastTheNewest ? rows.find((row) => row.getBoundingClientRect().top >= 0) || rows.at(-1) : null;
    anchorTop = anchor?.getBoundingClientRect().top;
  });

  document.addEventListener("live:after", () => {
    if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - anchorTop);
  });

  const applied = new WeakMap();

  function redrawChanged() {
    for (const change of document.querySelector("[data-region=changed]").children) {
      const row = document.getElementById(`row-${change.dataset.part}`), html = change.textContent;
      if (!row || applied.get(row) === html) continue;
      const hadFocus = row.contains(document.activeElement);
      applied.set(row, html);
      paravent.morph(row, paravent.parse(html));
      htmx.process(row);
      if (hadFocus && !row.contains(document.activeElement)) row.querySelector("a").focus({ preventScroll: true });
    }
  }

  // A page of older entries may have been on its way during the change. This comes before days.js dates the entries.
  for (const name of ["live:changed", "htmx:afterSwap"]) document.addEventListener(name, redrawChanged);
})();
