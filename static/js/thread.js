// The thread opens where its reader left off, grows a stretch at a time, and tells the server how far it has been read.
// On a phone it is in the page from the start. On the GM screen it comes and goes with its tab.
(() => {
  const byId = (id) => document.getElementById(id), READ_MS = 1000;
  let refresh = () => {};
  const afterPosting = () => refresh(true);

  function start(thread) {
    const { address, read, line } = thread.dataset, [earlier, later] = ["earlier-posts", "later-posts"].map(byId);
    const scroller = thread.closest(".pane, .story"), queries = new Map();
    // A tab is drawn again whenever the table changes, which leaves alone only what is marked as kept.
    const list = paravent.element("div", "", "entries");
    list.dataset.kept = "";
    byId("stretches").append(list);
    const edge = () => Math.min(innerHeight, scroller.getBoundingClientRect().bottom);
    const isInSight = (element, { top, bottom, height } = element.getBoundingClientRect()) => height > 0 && bottom > 0 && top < edge();
    const showEnd = () => (byId("narrate") ?? thread).scrollIntoView({ block: "end" });

    async function fetched(query) {
      const answer = await fetch(`${address}?${query}`, { headers: { "HX-Request": "true" }, cache: "no-store" }).catch(() => ({ status: 0 }));
      if (!answer.ok) throw answer;
      paravent.clearAlerts(thread);
      return paravent.parse(await answer.text());
    }

    // One thing is done at a time, so that no stretch comes twice and no answer overtakes a newer one.
    let queue = Promise.resolve();
    const inTurn = (task) => (queue = queue.then(task).then(drawn, ({ status = 0 }) => paravent.showFailure(thread, { status, responseText: "" })));
    function drawn() {
      htmx.process(list);
      document.dispatchEvent(new Event("paravent:thread"));
      showButtons();
      noteReading();
    }
    function showButtons() {
      earlier.hidden = !list.firstElementChild?.hasAttribute("data-earlier");
      later.hidden = !next();
    }

    async function add(query, where) {
      const stretch = await fetched(query);
      queries.set(stretch, query || `from=${stretch.dataset.first}`);
      const anchor = list.firstElementChild, top = anchor?.getBoundingClientRect().top;
      list[where](stretch);
      if (anchor) scroller.scrollBy(0, anchor.getBoundingClientRect().top - top);
      return stretch;
    }

    async function open() {
      const { unread } = (await add("", "append")).dataset, mark = paravent.element("p", line, "unread-line");
      showButtons();
      if (!unread) return showEnd();
      mark.dataset.kept = "";
      byId(`post-${unread}`).before(mark);
      const fits = thread.getBoundingClientRect().bottom - mark.getBoundingClientRect().top < scroller.clientHeight / 2;
      if (fits) showEnd();
      else mark.scrollIntoView();
    }

    const next = () => list.lastElementChild?.dataset.next;
    const readOn = () => next() && add(`from=${next()}`, "append");

    async function redraw(hasPosted) {
      // The thread waits until its tab is shown, since it could not be scrolled into place before.
      if (!list.firstElementChild) return open();
      const wasWhole = !next(), endWasInSight = wasWhole && Math.abs(list.getBoundingClientRect().bottom - edge()) < 250;
      const { height } = list.getBoundingClientRect();
      for (const stretch of [...list.children].filter((each) => !each.nextElementSibling || isInSight(each))) {
        const fresh = await fetched(queries.get(stretch));
        // An undo lets a stretch reach into its neighbours.
        for (const post of fresh.querySelectorAll("[data-post]")) if (byId(post.id) && !stretch.contains(byId(post.id))) post.remove();
        paravent.morph(stretch, fresh);
      }
      // A stretch that has filled up goes on in another.
      while ((wasWhole || hasPosted) && next()) await readOn();
      showButtons();
      if (hasPosted) showEnd();
      else if (endWasInSight) scroller.scrollBy(0, Math.min(list.getBoundingClientRect().height - height, scroller.clientHeight / 2));
    }

    let reported, timer;
    function noteReading() {
      clearTimeout(timer);
      timer = setTimeout(() => {
        const post = [...list.querySelectorAll(":scope > * > [data-post]")].filter((each) => isInSight(each) && each.getBoundingClientRect().bottom <= edge() + 1).pop();
        const through = post && (post.nextElementSibling ? post.dataset.post : post.parentElement.dataset.last);
        if (!read || !through || through === reported || document.hidden) return;
        const headers = { "X-CSRFToken": paravent.cookie("csrftoken"), "HX-Request": "true" };
        fetch(read, { method: "POST", headers, body: new URLSearchParams({ through }) }).then(() => (reported = through), () => {});
      }, READ_MS);
    }

    earlier.addEventListener("click", () => inTurn(() => add(`before=${list.firstElementChild.dataset.first}`, "prepend")));
    later.addEventListener("click", () => inTurn(readOn));
    document.addEventListener("scroll", noteReading, true);
    thread.addEventListener("paravent:redrawn", showButtons);
    showButtons();
    refresh = (hasPosted) => thread.offsetParent && inTurn(() => redraw(hasPosted));
    refresh();
  }

  // What is unsent waits on the device with its switches, or words for the GM alone would come back as words for all.
  function keepDraft(form, names) {
    const key = `post ${form.getAttribute("hx-post")}`, fields = names.map((name) => form.elements[name]);
    const property = (field) => (field.type === "checkbox" ? "checked" : "value");
    const draft = paravent.drafts.read(key) ?? {};
    for (const field of fields) if (field.name in draft) field[property(field)] = draft[field.name];
    function keep() {
      const held = fields.filter((field) => field[property(field)]).map((field) => [field.name, field[property(field)]]);
      if (held.length) paravent.drafts.write(key, Object.fromEntries(held));
      else paravent.drafts.drop(key);
    }
    for (const name of ["input", "change", "paravent:acted"]) form.addEventListener(name, keep);
  }

  function onAPhone(form) {
    start(byId("thread"));
    // The heroes are copied into the list, which would fall back on "all" if an update took its choice away.
    const readers = form.elements.private, usual = [...readers.options];
    function listReaders() {
      const chosen = readers.selectedIndex < 0 ? "on" : readers.value;
      readers.replaceChildren(...usual, ...paravent.regions.get("confidants").cloneNode(true).children);
      readers.value = chosen;
      if (readers.selectedIndex < 0) readers.value = "on";
    }
    listReaders();
    keepDraft(form, ["out_of_character", "private", "orders"]);
    paravent.follow("confidants", listReaders);
    // The box grows when it names a roll, and must not cover the end of the thread.
    const pane = byId("thread").closest(".pane");
    let height = pane.clientHeight;
    new ResizeObserver(() => {
      const lost = height - (height = pane.clientHeight);
      const covered = byId("thread").getBoundingClientRect().bottom - pane.getBoundingClientRect().bottom;
      if (height && covered > 0 && covered <= lost + 1) pane.scrollBy(0, covered);
    }).observe(pane);
    // The button of a saved spell, a task or a parry only picks its roll: nothing but Post sends.
    const unpick = () => byId("picked")?.remove();
    byId("chances").addEventListener("change", ({ target }) => ["aim", "into", "willpower"].includes(target.name) || unpick(), true);
    form.addEventListener("click", ({ target }) => {
      const button = target.closest("[data-picks]");
      if (!button) return;
      unpick();
      paravent.choose(JSON.parse(button.getAttribute("hx-vals")));
      form.elements.reason.dispatchEvent(new Event("input")); // The draft keeps its roll.
    });
    byId("to-dice").addEventListener("click", () => byId("chances").scrollIntoView());
    paravent.follow("order", () => {
      byId("orders").hidden = !paravent.regions.get("order").firstElementChild;
      if (byId("orders").hidden) form.elements.orders.checked = false;
    });
  }

  function onTheScreen() {
    let started;
    document.addEventListener("paravent:tab-drawn", () => {
      const thread = byId("thread"), form = byId("narrate");
      if (!thread || thread === started) return thread?.dispatchEvent(new Event("paravent:redrawn"));
      start((started = thread));
      keepDraft(form, ["text", "voice", "out_of_character"]);
    });
    const { dataset, textContent } = byId("open-thread");
    paravent.openTab({ key: dataset.tab, url: dataset.tabUrl, title: textContent });
  }

  for (const name of ["live:journal", "live:requests", "live:waiting", "live:connected", "paravent:acted", "paravent:tab"]) {
    document.addEventListener(name, ({ target }) => paravent.whenIdle(["ask-form", "narrate"].includes(target.id) ? afterPosting : refresh));
  }
  if (byId("ask-form")) onAPhone(byId("ask-form"));
  else onTheScreen();
})();
