// The player's page: the chances follow the sheet, and a request shows on top once it is sent.
(() => {
  let timer = 0;
  function refreshChances() {
    clearTimeout(timer);
    timer = setTimeout(() => htmx.trigger("#chances", "paravent:refresh"), 100);
  }

  for (const name of ["status", "sheet", "order", "rules"]) document.addEventListener(`live:${name}`, refreshChances);
  document.addEventListener("paravent:acted", ({ target }) => {
    if (!target.closest("#ask-form")) return;
    refreshChances();
    scrollTo({ top: 0 });
  });
})();
