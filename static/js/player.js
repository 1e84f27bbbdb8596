// The player's page: the chances follow the sheet, and a request shows on top once it is sent.
(() => {
  let timer = 0;
  function refreshChances() {
    clearTimeout(timer);
    timer = setTimeout(() => htmx.trigger("#chances", "paravent:refresh"), 100);
  }

  for (const name of ["status", "sheet", "order", "rules"]) document.addEventListener(`live:${name}`, refreshChances);

  // Chances that could not be fetched come back with the connection, and the complaint goes.
  const chances = document.getElementById("chances");
  let unanswered = false;
  chances.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (target !== chances) return;
    if (unanswered && detail.successful) paravent.clearAlerts(chances);
    unanswered = !detail.successful;
  });

  // A banner that comes or goes must not move the buttons under someone who is tapping them.
  const STEADY_MS = 2500;
  let tapped = null, tappedAt = -Infinity, topBefore = 0;
  const measure = () => (topBefore = tapped?.getBoundingClientRect().top);
  function steady() {
    if (tapped?.isConnected && performance.now() - tappedAt < STEADY_MS) scrollBy(0, tapped.getBoundingClientRect().top - topBefore);
  }

  document.addEventListener("pointerdown", ({ target }) => {
    tapped = target.closest("#chances fieldset[id], #modes, [data-region=sheet]");
    tappedAt = performance.now();
    measure();
  });
  for (const name of ["live:before", "htmx:beforeSwap"]) document.addEventListener(name, measure);
  for (const name of ["live:after", "htmx:afterSwap"]) document.addEventListener(name, steady);

  document.addEventListener("paravent:acted", ({ target }) => {
    if (!target.closest("#ask-form")) return;
    tapped = null;
    refreshChances();
    scrollTo({ top: 0 });
  });
})();
