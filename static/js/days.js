// When each entry happened, and what is new.
(() => {
  const { reader, line } = document.currentScript.dataset, { drafts } = paravent, name = `seen ${reader}`;
  const list = document.querySelector("[data-region=journal], [data-news]"), whole = list && "news" in list.dataset;
  const format = (options) => new Intl.DateTimeFormat(document.documentElement.lang, options).format;
  const hour = format({ timeStyle: "short" }), full = format({ dateStyle: "full", timeStyle: "short" });
  const day = format({ day: "numeric", month: "short" }), year = format({ dateStyle: "medium" });
  let inView, away = true, since;

  function draw() {
    const now = new Date(), today = now.toDateString();
    for (const time of document.querySelectorAll("[data-entry] time")) {
      if (time.title && time.today === today) continue;
      const at = new Date(time.dateTime || 1000 * `0x${time.closest("[data-entry]").id.slice(-8)}`);
      const textContent = (at.toDateString() === today ? hour : at.getFullYear() === now.getFullYear() ? day : year)(at);
      Object.assign(time, { textContent, today, title: full(at), dateTime: at.toISOString() });
    }
    if (!inView || document.hidden) return (away = true);
    const entries = [...list.querySelectorAll("[data-entry]")], ids = entries.map(({ id }) => id), newest = ids[0] || "";
    const [seen = newest, carried] = drafts.read(name) || [];
    if (away) since = seen !== newest ? seen : since ?? (whole ? carried : null);
    away = false;
    drafts.write(name, [newest, whole ? null : since]);
    const last = since != null && since !== newest && (entries[ids.indexOf(since) - 1] || entries.pop());
    list.querySelector("[data-new]")?.removeAttribute("data-new");
    if (last) (last.closest(".run:not([open])") || last.closest(".journal-row") || last).dataset.new = line;
  }

  if (list) new IntersectionObserver((changes) => draw((inView = changes.pop().isIntersecting))).observe(list);
  for (const event of ["live:after", "htmx:afterSettle", "toggle"]) document.addEventListener(event, draw, true);
  document.addEventListener("visibilitychange", () => (away = true));
  setInterval(draw, 30000);
  draw();
})();
