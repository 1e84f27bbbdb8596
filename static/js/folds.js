// An update never folds away an entry that the GM had unfolded, or that holds the focus or an alert.
(() => {
  // An entry that joins a run is drawn anew inside it, and `old` is the one that was removed.
  function carryOver(old, focused) {
    const entry = document.getElementById(old.id), alerts = old.querySelectorAll(":scope > [data-transient]");
    const hadFocus = old.contains(focused);
    if (!entry || !(old.closest(".run[open]") || alerts.length || hadFocus)) return;
    entry.closest(".run")?.setAttribute("open", "");
    entry.append(...alerts);
    if (!hadFocus) return;
    const place = [...old.querySelectorAll("button")].indexOf(focused);
    entry.tabIndex = -1;
    (entry.querySelectorAll("button")[place] || entry).focus({ preventScroll: true });
  }

  const entriesIn = (part) => (part.matches("[data-entry]") ? [part] : [...part.querySelectorAll("[data-entry]")]);
  for (const name of ["live:journal", "live:newer"]) {
    document.addEventListener(name, ({ detail }) => detail.removed.flatMap(entriesIn).forEach((old) => carryOver(old, detail.focused)));
  }
})();
