// A time marked `data-age` says how long something has waited, and one marked `data-ago` when it happened.
(() => {
  const { lang } = document.documentElement, MINUTES = { day: 1440, hour: 60, minute: 1 };
  const relative = new Intl.RelativeTimeFormat(lang, { style: "short", numeric: "auto" });

  function tell() {
    for (const time of document.querySelectorAll("[data-age], [data-ago]")) {
      const at = new Date(time.dateTime), minutes = Math.max(1, (Date.now() - at) / 60000);
      const unit = Object.keys(MINUTES).find((each) => minutes >= MINUTES[each]), count = Math.floor(minutes / MINUTES[unit]);
      const ago = minutes > 1 ? relative.format(-count, unit) : relative.format(0, "second");
      const words = "ago" in time.dataset ? ago : count.toLocaleString(lang, { style: "unit", unit });
      if (time.textContent === words) continue;
      time.textContent = words;
      time.title = at.toLocaleString(lang, { dateStyle: "full", timeStyle: "short" });
    }
  }

  for (const name of ["live:waiting", "live:requests", "htmx:afterSettle", "paravent:thread"]) document.addEventListener(name, tell);
  setInterval(tell, 30000);
  tell();
})();
