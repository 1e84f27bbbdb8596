// Each entry says when it happened, by the reader's own clock.
(() => {
  // The page's language, in the reader's own variety: British clocks have no AM and PM.
  const { lang } = document.documentElement;
  const locale = navigator.languages.find((each) => new RegExp(`^${lang}-[A-Z]{2}$`).test(each)) || lang;
  // Making one takes far longer than using it.
  const formats = {};
  const format = (at, options) => (formats[JSON.stringify(options)] ||= new Intl.DateTimeFormat(locale, options)).format(at);

  let datedOn = "";
  function date() {
    const now = new Date(), today = now.toDateString();
    for (const time of document.querySelectorAll(today === datedOn ? "[data-entry] time:empty" : "[data-entry] time")) {
      const at = new Date(time.dateTime || 1000 * `0x${time.closest("[data-entry]").id.slice(-8)}`);
      const year = at.getFullYear() === now.getFullYear() ? undefined : "numeric";
      time.textContent = format(at, at.toDateString() === today ? { timeStyle: "short" } : { day: "numeric", month: "short", year });
      time.title = format(at, { dateStyle: "full", timeStyle: "short" });
    }
    datedOn = today;
  }

  // These listen on the window, so that journal.js has redrawn its rows by now. A phone's hidden tab can wait.
  for (const name of ["live:journal", "live:newer", "live:changed", "htmx:afterSettle"]) {
    addEventListener(name, ({ target }) => (target.closest("[role=tabpanel][hidden]") ? paravent.whenIdle(date) : date()));
  }
  setInterval(date, 30000);
  date();
})();
