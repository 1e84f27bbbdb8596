// The parts that the server sends are put into their regions, and the other scripts are then told what changed.
// `live:NAME` comes once every region is in place. Its detail holds the parts that were `touched` and `removed`,
// and the element that was `focused` before. A listener works on those alone, and leaves the rest to `whenIdle`.
(() => {
  const IDLE_MS = 50;
  const regions = new Map([...document.querySelectorAll("[data-region]")].map((region) => [region.dataset.region, region]));

  // A part that comes with no HTML has not changed.
  function update(region, parts) {
    const present = new Map([...region.children].map((child) => [child.getAttribute("data-part"), child]));
    const touched = [], forHtmx = [];
    const wanted = parts.map(([key, html]) => {
      const old = present.get(key);
      present.delete(key);
      if (html === undefined) return old;
      const fresh = paravent.parse(html);
      if (old) paravent.morph(old, fresh);
      else if ("entry" in fresh.dataset) fresh.classList.add("fresh");
      touched.push(old || fresh);
      // Most of what reaches a phone has nothing for htmx, which is slow to find that out.
      if (old || html.includes("hx-")) forHtmx.push(old || fresh);
      return old || fresh;
    });
    paravent.arrange(region, wanted.filter(Boolean));
    for (const part of forHtmx) htmx.process(part);
    return { touched, removed: [...present.values()].filter((part) => !part.isConnected) };
  }

  function updateRegions(news) {
    const focused = document.activeElement, focusedPart = focused.closest("[data-part]");
    const names = Object.keys(news).filter((name) => regions.has(name));
    const changes = names.map((name) => [name, update(regions.get(name), news[name])]);
    // The control that was just used may be gone, as Undo is. The keyboard then carries on from its entry.
    if (focusedPart?.isConnected && document.activeElement === document.body) {
      focusedPart.tabIndex = -1;
      focusedPart.focus({ preventScroll: true });
    }
    for (const [name, change] of changes) {
      regions.get(name).dispatchEvent(new CustomEvent(`live:${name}`, { bubbles: true, detail: { ...change, focused } }));
    }
  }

  // This calls `react` with the parts that the page came with, and then with those that each update touches.
  function follow(name, react) {
    const region = regions.get(name);
    region.addEventListener(`live:${name}`, ({ detail }) => react(detail.touched));
    react([...region.children]);
  }

  // A chore runs once however often it is asked for, after the result has been painted. Safari has no idle callback.
  const chores = new Set();
  function whenIdle(chore) {
    if (!chores.size) setTimeout(doChores, IDLE_MS);
    chores.add(chore);
  }

  function doChores() {
    const due = [...chores];
    chores.clear();
    for (const chore of due) chore();
  }
  addEventListener("pagehide", doChores);

  Object.assign(paravent, { regions, updateRegions, follow, whenIdle });
})();
