// The journal page: entries are struck through and corrected where they stand, and what is being read does not move.
(() => {
  paravent.anchor = () => {
    const rows = [...document.querySelectorAll(".journal-row, .run")].filter((row) => !row.parentElement.closest(".run:not([open])"));
    const isPastTheNewest = rows[0]?.getBoundingClientRect().top < 0;
    return isPastTheNewest ? rows.find((row) => row.getBoundingClientRect().top >= 0) || rows.at(-1) : null;
  };

  const applied = new WeakMap();

  function redrawChanged() {
    for (const change of paravent.regions.get("changed").children) {
      const row = document.getElementById(`row-${change.dataset.part}`), html = change.textContent;
      if (!row || applied.get(row) === html) continue;
      const hadFocus = row.contains(document.activeElement);
      applied.set(row, html);
      paravent.morph(row, paravent.parse(html));
      htmx.process(row);
      if (hadFocus && !row.contains(document.activeElement)) row.querySelector("a").focus({ preventScroll: true });
    }
  }

  // A page of older entries may have been on its way during the change.
  for (const name of ["live:changed", "htmx:afterSwap"]) document.addEventListener(name, redrawChanged);
})();
