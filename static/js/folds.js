// An update never folds away an entry that the GM had unfolded, or that holds the focus or an alert.
(() => {
  let unfolded = [], focused = null, alerts = [];

  document.addEventListener("live:before", () => {
    const entry = document.activeElement.closest("[data-entry]");
    unfolded = [...document.querySelectorAll(".run[open] [data-entry]")];
    focused = entry && { id: entry.id, place: [...entry.querySelectorAll("button")].indexOf(document.activeElement) };
    alerts = [...document.querySelectorAll("[data-entry] > [data-transient]")].map((alert) => [alert, alert.parentElement.id]);
  });

  // An entry that joins a run is drawn anew inside it.
  function unfold(id) {
    const entry = document.getElementById(id);
    entry?.closest(".run")?.setAttribute("open", "");
    return entry;
  }

  document.addEventListener("live:after", () => {
    for (const { id } of unfolded) unfold(id);
    for (const [alert, id] of alerts) if (!alert.isConnected) unfold(id)?.append(alert);
    const entry = focused && document.activeElement === document.body && unfold(focused.id);
    if (!entry) return;
    entry.tabIndex = -1;
    (entry.querySelectorAll("button")[focused.place] || entry).focus({ preventScroll: true });
  });
})();
