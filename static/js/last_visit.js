// A line is drawn under the entries that are new since the reader last had the journal in view, or acted.
(() => {
  const { reader, line, me } = document.querySelector("meta[name=last-visit]").dataset, { marks } = paravent, name = `seen ${reader}`;
  const list = document.querySelector("[data-region=journal], [data-news]");
  if (!list) return;
  const isWholeJournal = list.matches("[data-news]");
  let inView = false, away = true, since;

  function draw() {
    if (!inView || document.hidden) return (away = true);
    const entries = [...list.querySelectorAll("[data-entry]")], newest = entries[0]?.id || "";
    const [seen = newest, carried] = marks.read(name) || [];
    if (away) since = seen !== newest ? seen : since ?? (isWholeJournal ? carried : null);
    if (me && entries[0]?.dataset.by === me) since = null;
    away = false;
    marks.write(name, [newest, isWholeJournal ? null : since]);
    const end = entries.findIndex(({ id, dataset }) => id === since || dataset.by === me);
    const last = since != null && (end < 0 ? entries.pop() : entries[end - 1]);
    list.querySelector("[data-new]")?.removeAttribute("data-new");
    if (last) (last.closest(".run:not([open])") || last.closest(".journal-row") || last).dataset.new = line;
  }

  new IntersectionObserver((changes) => draw((inView = changes.pop().isIntersecting))).observe(list);
  for (const event of ["live:journal", "live:newer", "live:changed", "live:connected"]) {
    document.addEventListener(event, () => paravent.whenIdle(draw));
  }
  for (const event of ["htmx:afterSettle", "toggle"]) list.addEventListener(event, draw, true);
  document.addEventListener("visibilitychange", () => (away = true));
})();
