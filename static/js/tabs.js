// The phone shows one tab at a time. Each opening is announced as `paravent:tab`, and `<body data-showing>` names the open one.
(() => {
  const tabs = [...document.querySelectorAll("[role=tab]")], [playTab] = tabs, { regions, follow } = paravent;
  let current;

  function show(wanted) {
    current = wanted;
    document.body.dataset.showing = current.dataset.tab;
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab === current);
      tab.tabIndex = tab === current ? 0 : -1;
      document.getElementById(tab.dataset.tab).hidden = tab !== current;
    }
    document.dispatchEvent(new Event("paravent:tab"));
  }

  function open(tab) {
    history.replaceState({ tab: tab.id }, "");
    show(tab);
    tab.focus();
  }

  document.addEventListener("click", ({ target }) => {
    const name = target.closest("[data-tab]")?.dataset.tab;
    if (name) open(document.getElementById(`tab-${name}`));
  });
  playTab.parentElement.addEventListener("keydown", (event) => {
    const place = tabs.indexOf(current);
    const wanted = { ArrowLeft: place - 1, ArrowRight: (place + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (wanted === undefined || event.altKey) return;
    event.preventDefault();
    open(tabs.at(wanted));
  });

  // A call for dice is seen from every tab.
  follow("requests", () => regions.get("requests").classList.toggle("calls", Boolean(regions.get("requests").querySelector(".own-dice"))));
  show(tabs.find((tab) => tab.id === (history.state?.tab ?? location.hash.slice(1))) || playTab);
})();
