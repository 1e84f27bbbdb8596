// The middle of the GM screen shows the scene, or another tab. A tab holds the HTML that its address serves.
// It is opened by a link with `data-tab` and `data-tab-url`, by an answer with a `Paravent-Tab` header, or by
// `paravent.openTab({ key, url, title })`. Each change of tab is announced as `paravent:tab`.
(() => {
  const bar = document.getElementById("story-tabs"), story = document.querySelector(".story"), { element } = paravent;
  const SHELF = `tabs ${location.pathname}`;
  const scene = { key: "", button: bar.firstElementChild, pane: document.getElementById("scene-pane") };
  const tabs = [scene];
  let current = scene;

  function remember() {
    paravent.marks.write(SHELF, tabs.slice(1).map(({ key, url, title }) => ({ key, url, title })));
    bar.hidden = tabs.length === 1;
  }

  function name(tab, title) {
    tab.title = tab.button.title = tab.button.firstElementChild.textContent = title;
    remember();
  }

  // The newest question wins. What is typed or unfolded in the tab survives, as it does in any live part.
  async function draw(tab) {
    if (tab === scene) return;
    const asked = (tab.asked = {}), options = { headers: { "HX-Request": "true" }, cache: "no-store" };
    const answer = await fetch(tab.url, options).then(async (reply) => ({ status: reply.status, html: await reply.text() })).catch(() => ({}));
    if (tab.asked !== asked || !tabs.includes(tab)) return;
    if (answer.status === 404) return close(tab);
    if (answer.status !== 200) return paravent.showFailure(tab.pane, { status: answer.status, responseText: answer.html ?? "" });
    if (answer.html === tab.html) return tab.pane.querySelector(":scope > .alert")?.remove();
    tab.html = answer.html;
    paravent.clearAlerts(tab.pane);
    paravent.morph(tab.pane.firstElementChild, paravent.parse(`<div>${answer.html}</div>`));
    htmx.process(tab.pane);
    name(tab, tab.pane.querySelector(":scope > * > [data-tab-title]")?.dataset.tabTitle ?? tab.title);
    tab.pane.dispatchEvent(new Event("paravent:tab-drawn", { bubbles: true }));
  }

  function show(wanted) {
    current.scrolled = story.scrollTop;
    current = wanted;
    for (const tab of tabs) {
      tab.button.setAttribute("aria-selected", tab === current);
      tab.button.tabIndex = tab === current ? 0 : -1;
      tab.pane.hidden = tab !== current;
    }
    story.scrollTop = current.scrolled ?? 0;
    draw(current);
    document.dispatchEvent(new Event("paravent:tab"));
  }

  function add({ key, url, title }) {
    const button = Object.assign(element("button", ""), { type: "button", id: `tab-${paravent.newToken()}` });
    const cross = Object.assign(element("span", "✕", "cross"), { title: document.body.dataset.closeLabel });
    const pane = element("div", "", "story-pane"), tab = { key, url, button, pane };
    cross.setAttribute("aria-hidden", "true");
    button.append(element("span", ""), cross);
    for (const pair of Object.entries({ role: "tab", "aria-selected": false, "aria-keyshortcuts": "Delete", tabindex: -1 })) button.setAttribute(...pair);
    for (const pair of Object.entries({ role: "tabpanel", "aria-labelledby": button.id, "data-pane": key, "data-alerts": "", hidden: "" })) pane.setAttribute(...pair);
    pane.append(element("div", ""));
    bar.append(button);
    story.append(pane);
    tabs.push(tab);
    name(tab, title || "…");
    return tab;
  }

  function close(tab) {
    const place = tabs.indexOf(tab), hadFocus = tab.button === document.activeElement;
    tabs.splice(place, 1);
    tab.button.remove();
    tab.pane.remove();
    remember();
    if (tab === current) show(tabs[place - 1]);
    if (hadFocus) (bar.hidden ? story : current.button).focus();
  }

  function openTab(wanted) {
    show(Object.assign(tabs.find(({ key }) => key === wanted.key) ?? add(wanted), { url: wanted.url }));
    current.button.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-tab][data-tab-url]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    link.closest("dialog")?.close();
    openTab({ key: link.dataset.tab, url: link.dataset.tabUrl, title: link.dataset.tabTitle ?? link.textContent.trim() });
    current.button.focus();
  });

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    const wanted = detail.xhr?.getResponseHeader("Paravent-Tab");
    if (wanted) openTab(JSON.parse(wanted));
  });

  bar.addEventListener("click", ({ target }) => {
    const tab = tabs.find(({ button }) => button.contains(target));
    if (tab) (target.matches(".cross") ? close : show)(tab);
  });
  bar.addEventListener("keydown", (event) => {
    if (["Delete", "Backspace"].includes(event.key) && current !== scene) return close(current);
    const place = tabs.indexOf(current), wanted = { ArrowLeft: place - 1, ArrowRight: (place + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (wanted === undefined || event.altKey) return;
    event.preventDefault();
    show(tabs.at(wanted));
    current.button.focus();
  });

  // A new scene is read from its top. It leaves alone a tab in which the GM is at work.
  const untitled = scene.button.textContent;
  let playing;
  paravent.follow("scene", () => {
    const title = scene.pane.querySelector("[data-scene]"), key = title?.closest("[data-part]").dataset.part;
    scene.button.firstElementChild.textContent = title?.textContent ?? untitled;
    if (playing === (playing = key) || (current !== scene && current.pane.contains(document.activeElement))) return;
    show(scene);
    story.scrollTop = 0;
  });

  for (const event of ["live:pulse", "live:connected"]) document.addEventListener(event, () => draw(current));
  story.addEventListener("paravent:acted", () => draw(current));
  (paravent.marks.read(SHELF) ?? []).forEach(add);
  Object.assign(paravent, { openTab });
})();
