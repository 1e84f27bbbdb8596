// When each entry happened, and what is new.
(() => {
  const { reader, line } = document.currentScript.dataset, { marks } = paravent, name = `seen ${reader}`;
  const list = document.querySelector("[data-region=journal], [data-news]"), whole = list?.matches("[data-news]");
  let inView, away = true, since;

  // The page's language, in the reader's own variety: British clocks have no AM and PM.
  const { lang } = document.documentElement;
  const locale = navigator.languages.find((each) => new RegExp(`^${lang}-[A-Z]{2}$`).test(each)) || lang;
  // Making one takes far longer than using it.
  const formats = {};
  const format = (at, options) => (formats[JSON.stringify(options)] ||= new Intl.DateTimeFormat(locale, options)).format(at);

  function draw() {
    const now = new Date(), today = now.toDateString();
    for (const time of document.querySelectorAll("[data-entry] time")) {
      if (time.title && time.today === today) continue;
      const at = new Date(time.dateTime || 1000 * `0x${time.closest("[data-entry]").id.slice(-8)}`);
      const year = at.getFullYear() === now.getFullYear() ? undefined : "numeric";
      time.textContent = format(at, at.toDateString() === today ? { timeStyle: "short" } : { day: "numeric", month: "short", year });
      time.title = format(at, { dateStyle: "full", timeStyle: "short" });
      time.today = today;
    }
    if (!inView || document.hidden) return (away = true);
    const entries = [...list.querySelectorAll("[data-entry]")], newest = entries[0]?.id || "";
    const [seen = newest, carried] = marks.read(name) || [];
    if (away) since = seen !== newest ? seen : since ?? (whole ? carried : null);
    away = false;
    marks.write(name, [newest, whole ? null : since]);
    const last = since != null && (entries[entries.findIndex(({ id }) => id === since) - 1] || entries.pop());
    list.querySelector("[data-new]")?.removeAttribute("data-new");
    if (last) (last.closest(".run:not([open])") || last.closest(".journal-row") || last).dataset.new = line;
  }

  if (list) new IntersectionObserver((entries) => draw((inView = entries.pop().isIntersecting))).observe(list);
  for (const name of ["live:after", "htmx:afterSettle", "toggle"]) document.addEventListener(name, draw, true);
  document.addEventListener("visibilitychange", () => (away = true));
  setInterval(draw, 30000);
  draw();
})();
