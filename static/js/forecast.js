// Each `[data-forecast-of]` is kept filled with the forecast for that query. A forecast takes about a second, so it
// is fetched on its own, once the choices have stopped changing, and nothing else waits for it.
(() => {
  const SETTLE_MS = 350, AGAIN_MS = 100, RETRY_MS = 3000;
  const ADDRESS = document.currentScript.dataset.address;
  const slots = new Map();

  function addressOf(slot) {
    const address = new URL(`${ADDRESS}?${slot.dataset.forecastOf}`, location.href), roster = slot.closest(".roster form");
    const counts = (field) => field.name.startsWith("with-") || field.closest("tr")?.querySelector("[name=fighters]:checked");
    const fields = [...roster?.querySelectorAll("[name]:not([name^=hidden])") || []].filter(counts);
    for (const { name, value } of fields) if (value) address.searchParams.append(name, value);
    if (slot.dataset.mob) address.searchParams.set("mob", slot.dataset.mob);
    // The server does not read it: it only makes any change at the table a new question.
    address.searchParams.set("pulse", document.querySelector("[data-part=pulse]")?.textContent);
    return address.href;
  }

  function drop(asked) {
    clearTimeout(asked.timer);
    asked.request?.abort();
  }

  async function ask(slot, asked) {
    const { signal } = (asked.request = new AbortController());
    const later = (delay) => (asked.timer = setTimeout(ask, delay, slot, asked));
    try {
      const response = await fetch(`${asked.address}&asker=${asked.asker}`, { signal, headers: { "HX-Request": "true" } });
      if (response.status >= 500) later(RETRY_MS);
      if (!response.ok) return;
      const fresh = paravent.parse(await response.text()), isPending = "pending" in fresh.dataset;
      if (isPending) later(fresh.dataset.win ? 0 : AGAIN_MS);
      if (!asked.shown) slot.replaceChildren((asked.shown = fresh));
      else if (fresh.dataset.win || !isPending) paravent.morph(asked.shown, fresh);
    } catch {
      if (!signal.aborted) later(RETRY_MS);
    }
  }

  function follow() {
    const inSight = [...document.querySelectorAll("[data-forecast-of]")].filter((slot) => slot.getClientRects().length);
    for (const [slot, asked] of slots) {
      if (inSight.includes(slot)) continue;
      drop(asked);
      asked.shown?.remove();
      slots.delete(slot);
    }
    for (const slot of inSight) {
      const asked = slots.get(slot) || { asker: paravent.newToken() }, address = addressOf(slot);
      slots.set(slot, asked);
      // What holds the slot is redrawn with it empty.
      if (asked.shown && asked.shown.parentNode !== slot) slot.replaceChildren(asked.shown);
      if (asked.address === address) continue;
      // The old figures stay in view, greyed, so that nothing jumps. Scripts no longer find them.
      for (const name of ["data-win", "data-fall"]) asked.shown?.removeAttribute(name);
      drop(asked);
      Object.assign(asked, { address, timer: setTimeout(ask, SETTLE_MS, slot, asked) });
    }
  }

  // Enter empties the command box, and its reading goes. The figures stay on a line until the next key or click.
  const box = document.getElementById("command"), answer = paravent.element("p", "", "notice");
  answer.dataset.passing = "";
  answer.setAttribute("role", "status");
  box?.addEventListener("input", () => answer.remove());
  box?.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (!detail.xhr.getResponseHeader("Paravent-Forecast")) return;
    const { command } = detail.requestConfig.parameters, slot = paravent.element("span", "");
    slot.dataset.forecastOf = new URLSearchParams({ command, line: "" });
    answer.replaceChildren(paravent.element("code", command), " ", slot);
    document.querySelector("[data-region=order]").before(answer);
    follow();
  });

  for (const name of ["input", "change", "focusin", "htmx:afterSwap", "live:pulse", "paravent:tab"]) document.addEventListener(name, follow);
  for (const name of ["close", "toggle"]) document.addEventListener(name, follow, true);
  follow();
})();
