// The phone's tabs, and what is new on each. This device alone knows what its player has read.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const [latest, found, newClues, messages] = ["latest", "found", "new-clues", "private"].map((id) => document.getElementById(id));
  const tabs = all("[role=tab]"), [playTab, cluesTab, , journalTab] = tabs;
  const KEY = `read ${location.pathname}`, CROWD = 5;
  let entries = all("[data-entry]");
  const isMessage = (entry) => entry.matches("[data-private]");
  const isRoll = (entry) => entry?.querySelector(".die");
  const idOf = (part) => part.getAttribute("data-entry") || part.dataset.clue + part.dataset.learnt || part.querySelector("[data-scene]").textContent;
  const kept = paravent.marks.read(KEY);
  // On a first visit the past is no news, but for what was said to this player alone.
  const read = new Set(kept?.read || entries.filter((entry) => !isMessage(entry)).map(idOf));
  const isUnread = (part) => !read.has(idOf(part));
  const markRead = (parts) => parts.forEach((part) => read.add(idOf(part)));
  let current = tabs.find((tab) => tab.id === history.state?.tab) || playTab;

  // The reader's own line of a party roll, a mob's turn or an opposed roll goes before the others'.
  function ownFirst(told, kind) {
    const reader = document.querySelector(".status").dataset.character;
    const nameOn = (line) => line?.querySelector(":scope > .name")?.textContent;
    const diceAfter = ({ nextElementSibling: next }) => (next?.querySelector(":scope > .verdict") && !nameOn(next) ? [next] : []);
    const lines = [...told.children].filter((line) => nameOn(line) && (line.matches(".ranked, [data-toll]") || diceAfter(line)[0]));
    const own = lines.find((line) => nameOn(line) === reader);
    own?.classList.add("own");
    if (own && own !== lines[0]) lines[0].before(own, ...diceAfter(own));
    told.classList.toggle("crowd", lines.length > CROWD || kind === "search");
    return told;
  }

  const copyOf = (entry) => ownFirst(entry.querySelector(".told").cloneNode(true), entry.dataset.kind);
  const say = (element, text) => element.textContent !== text && (element.textContent = text);

  // A message waits until it is acknowledged, even once the journal has moved too far on to hold it.
  const waiting = new Map();
  function showMessages() {
    for (const entry of [...entries].reverse()) {
      if (isMessage(entry) && isUnread(entry)) waiting.set(idOf(entry), copyOf(entry));
      else waiting.delete(idOf(entry));
    }
    messages.hidden = !waiting.size;
    paravent.fill(document.getElementById("messages"), [...waiting.values()].reverse());
  }

  // A roll shows with the GM's reply, which came with it, and outlasts one entry that is no roll.
  const arrivals = new Map();
  function resultIn(told) {
    const [newest, before] = told, now = {};
    for (const entry of told) if (!arrivals.has(idOf(entry))) arrivals.set(idOf(entry), now);
    // Alone, or the roll before it would pass for the one that was taken back.
    if (newest?.matches(".undone")) return [newest];
    // The close of an evening is several entries, and the experience is not the last.
    const closing = told.slice(0, CROWD + 1).findIndex((entry) => !entry.matches("[data-kind=gauge], [data-kind=rest]"));
    if (newest && closing && (isRecap(entries[0]) || newest.dataset.kind === "rest")) return told.slice(0, closing < 0 ? CROWD : closing);
    if (isRoll(before) && !isRoll(newest)) return [before, newest];
    const isReply = before?.dataset.kind === "answer" && arrivals.get(idOf(before)) === arrivals.get(idOf(newest));
    return told.slice(0, isReply && isRoll(newest) ? 2 : 1);
  }

  function showResult(result, clues) {
    if (result[0]) paravent.fill(latest.firstElementChild, result.map(copyOf));
    const searches = result.filter(({ dataset }) => dataset.kind === "search").map(idOf);
    const learnt = clues.filter(({ dataset }) => searches.includes(dataset.learnt));
    found.hidden = !learnt.length;
    say(found, found.dataset[learnt[1] ? "many" : "one"].replace("{count}", learnt.length));
    const others = clues.filter((clue) => isUnread(clue) && !learnt.includes(clue));
    newClues.hidden = !others.length;
    say(newClues.lastElementChild, others.map(({ dataset }) => dataset.clue).join(" · "));
  }

  // The last recap heads the page. It is unfolded at each visit until play has moved on, and goes with its entry.
  const recap = document.getElementById("recap"), isRecap = (entry) => entry.getAttribute("data-kind") === "recap";
  function showRecap() {
    const newest = entries.find(isRecap);
    recap.hidden = !newest;
    if (!newest) return;
    paravent.fill(recap.lastElementChild, [newest.querySelector(".written").cloneNode(true)]);
    const movedOn = entries.slice(0, entries.indexOf(newest)).some((entry) => isRoll(entry) || entry.matches("[data-kind=stage], [data-kind=fight]"));
    if (recap.shown !== idOf(newest) + movedOn) recap.open = !movedOn || isUnread(newest);
    recap.shown = idOf(newest) + movedOn;
    if (current === playTab && !document.hidden) markRead([newest]);
  }

  let marked;
  function markTab() {
    document.body.dataset.showing = (marked = current).dataset.tab;
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab === current);
      tab.tabIndex = tab === current ? 0 : -1;
      document.getElementById(tab.dataset.tab).hidden = tab !== current;
    }
  }

  function draw() {
    entries = all("[data-entry]");
    const clues = all("[data-clue]"), known = [...clues, ...all(".scene").filter((scene) => scene.querySelector("img, .prose"))];
    cluesTab.hidden = !known.length;
    if (current.hidden) current = playTab;
    if (marked !== current) markTab();

    const requests = document.querySelector(".requests");
    requests.classList.toggle("calls", Boolean(requests.querySelector(".own-dice")));
    showMessages();
    showRecap();
    const told = entries.filter((entry) => !waiting.has(idOf(entry)));
    const result = resultIn(told.filter((entry) => !isRecap(entry)));
    const contents = new Map([[playTab, result], [cluesTab, known], [journalTab, told]]);
    // What was new when the tab opened stays marked until it is left.
    for (const clue of clues) clue.classList.toggle("new", current === cluesTab && (isUnread(clue) || clue.matches(".new")));
    if (!document.hidden) markRead(contents.get(current) || []);
    showResult(result, clues);
    for (const [tab, parts] of contents) {
      tab.lastElementChild.hidden = tab === current || !(parts.some(isUnread) || (tab === playTab && waiting.size));
    }
    paravent.marks.write(KEY, { read: [...entries, ...known].map(idOf).filter((id) => read.has(id)) });
  }

  function open(tab) {
    current = tab;
    history.replaceState({ tab: tab.id }, "");
    draw();
    tab.focus();
  }

  document.addEventListener("click", ({ target }) => {
    const name = target.closest("[data-tab]")?.dataset.tab;
    if (name) open(document.getElementById(`tab-${name}`));
    if (target.id !== "read") return;
    for (const id of waiting.keys()) read.add(id);
    waiting.clear();
    open(playTab);
  });
  playTab.parentElement.addEventListener("keydown", (event) => {
    const shown = tabs.filter((tab) => !tab.hidden), place = shown.indexOf(current);
    const wanted = { ArrowLeft: place - 1, ArrowRight: (place + 1) % shown.length, Home: 0, End: -1 }[event.key];
    if (wanted === undefined || event.altKey) return;
    event.preventDefault();
    open(shown.at(wanted));
  });
  document.addEventListener("live:after", draw);
  draw();
})();
