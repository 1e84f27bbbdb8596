// Each of the phone's tabs marks what is new on it. This device alone knows what its player has read.
(() => {
  const { regions, follow, whenIdle, marks } = paravent, KEY = `read ${location.pathname}`;
  const [inbox, messages, newClues] = ["inbox", "messages", "new-clues"].map((id) => document.getElementById(id));
  const within = (name, selector) => [...regions.get(name).querySelectorAll(selector)];
  const idOfClue = ({ dataset }) => dataset.key ?? (dataset.page ? dataset.part : dataset.clue + dataset.learnt);
  // What holds no words, such as a purse's change or a private roll, waits only until the story moves on.
  const PAST = ":is([data-kind=stage], [data-kind=fight], [data-kind=chapter]) ~ :not([data-kind=message], [data-kind=answer])";
  // By post, the thread holds the messages.
  const isMessage = (entry) => !document.getElementById("thread") && entry.matches("[data-private]:not([data-kind=post])") && !entry.matches(PAST) && !entry.querySelector("[data-no-reply]");
  // On a first visit the past is no news, but for what was said to this player alone.
  const read = new Set(marks.read(KEY)?.read || within("journal", "[data-entry]:not([data-private])").map(({ dataset }) => dataset.entry));
  const isInSight = (tab) => document.body.dataset.showing === tab && !document.hidden;

  // The reader's own lines of a party roll, a mob's turn or an opposed roll go before the others'.
  const reader = () => regions.get("status").firstElementChild.dataset.character;
  function ownFirst(told) {
    const lines = [...told.querySelectorAll(":scope > [data-line]")], own = lines.filter(({ dataset }) => dataset.line === reader());
    own[0]?.classList.add("own");
    lines[0]?.before(...own);
    return told;
  }
  for (const name of ["result", "result_once_read"]) follow(name, (parts) => parts.forEach(ownFirst));

  // A message waits until it is acknowledged, even once the journal has moved too far on to hold it.
  const waiting = new Map();
  function showMessages() {
    inbox.classList.toggle("waiting", waiting.size > 0);
    paravent.arrange(messages, [...waiting.values()].reverse());
  }
  follow("journal", () => {
    const concerned = within("journal", "[data-entry]").filter((part) => isMessage(part) || waiting.has(part.dataset.entry));
    for (const entry of concerned.reverse()) {
      const id = entry.dataset.entry, copy = ownFirst(entry.querySelector(".told").cloneNode(true));
      if (!isMessage(entry) || read.has(id)) waiting.delete(id);
      // The box is read aloud when it changes, so it changes only when it must.
      else if (!copy.isEqualNode(waiting.get(id) ?? null)) waiting.set(id, copy);
    }
    if (concerned.length) showMessages();
  });
  document.getElementById("read").addEventListener("click", () => {
    for (const id of waiting.keys()) read.add(id);
    waiting.clear();
    showMessages();
  });

  follow("recap", ([recap]) => recap && !read.has(recap.dataset.key) && !regions.get("order").firstElementChild && (recap.open = true));

  const named = newClues.querySelector(".name");
  function showNewClues(clues, result) {
    // What was new when the tab opened stays marked until it is left.
    for (const clue of clues) clue.classList.toggle("new", isInSight("clues") && (!read.has(idOfClue(clue)) || clue.matches(".new")));
    // The result already tells of those that its search found.
    const searches = result.querySelector(".found")?.dataset.searches.split(" ") ?? [];
    const others = isInSight("clues") ? [] : clues.filter((clue) => !read.has(idOfClue(clue)) && !searches.includes(clue.dataset.learnt));
    const titles = others.map(({ dataset }) => dataset.clue ?? dataset.page ?? dataset.roomSeen).join(" · ");
    newClues.hidden = !others.length;
    if (named.textContent !== titles) named.textContent = titles;
  }
  const notebook = () => [...within("clues", "[data-clue]"), ...within("pages", "[data-page]"), ...within("maps", "[data-room-seen]")];
  newClues.lastElementChild.addEventListener("click", () => {
    for (const clue of notebook()) read.add(idOfClue(clue));
    takeStock();
  });

  function takeStock() {
    const onceRead = regions.get("result_once_read"), result = !waiting.size && onceRead.firstElementChild ? onceRead : regions.get("result");
    const clues = notebook();
    const contents = {
      play: [...result.querySelectorAll(".told"), ...within("journal", "[data-kind=stage]")].map(({ dataset }) => dataset.part),
      clues: clues.map(idOfClue),
      journal: within("journal", "[data-entry]").map(({ dataset }) => dataset.entry).filter((id) => !waiting.has(id)),
    };
    paravent.steadily(() => showNewClues(clues, result));
    if (isInSight("play")) for (const { dataset } of within("recap", "[data-key]")) read.add(dataset.key);
    for (const [tab, ids] of Object.entries(contents)) if (isInSight(tab)) for (const id of ids) read.add(id);
    for (const [tab, ids] of Object.entries(contents)) {
      const hasNews = ids.some((id) => !read.has(id)) || (tab === "play" && waiting.size > 0);
      document.querySelector(`#tab-${tab} .dot`).hidden = !hasNews || document.body.dataset.showing === tab;
    }
    marks.write(KEY, { read: [...contents.journal, ...contents.clues].filter((id) => read.has(id)) });
  }

  for (const name of ["journal", "clues", "pages", "maps"]) document.addEventListener(`live:${name}`, () => whenIdle(takeStock));
  document.addEventListener("paravent:tab", takeStock);
  takeStock();
})();
