// The shared screen: the last roll or clue shown large, and every box made to fit, since nobody scrolls a television.
(() => {
  const [shown, caption] = ["shown", "caption"].map((id) => document.getElementById(id));
  const SMALLEST = 0.3, STEP = 0.94, CROWD = 5, RECENT = 3;
  const copies = (parts) => [...parts].map((part) => part.cloneNode(true));

  function told(entry) {
    if (!entry) return [];
    const copy = entry.querySelector(".told").cloneNode(true), count = (selector) => copy.querySelectorAll(selector).length;
    for (const detail of copy.querySelectorAll("details, .tag")) detail.remove();
    const isLong = count("p") > 4 || count(".ranked") > 0;
    copy.classList.toggle("long", isLong);
    copy.classList.toggle("crowd", count(".ranked, [data-toll]") > CROWD);
    // The arithmetic is for the journal, where there is room for it.
    for (const verdict of isLong ? copy.querySelectorAll(".verdict") : []) verdict.replaceChildren(verdict.lastElementChild);
    return [copy];
  }

  function poster(clue) {
    const card = paravent.element("div", "", "poster"), words = document.createElement("div");
    words.append(paravent.element("h2", clue.dataset.clue), ...copies(clue.querySelectorAll(".prose")));
    card.append(...copies(clue.querySelectorAll("img")), words);
    return card;
  }

  // Boxes are sized in `em`, and the middle one takes the room that the others leave.
  function fit() {
    const boxes = [...document.querySelectorAll("[data-fit]")];
    const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
    for (const box of boxes) box.style.fontSize = "";
    for (const box of boxes.sort((a, b) => a.parentElement.matches(".boards") - b.parentElement.matches(".boards"))) {
      for (let size = STEP; overflows(box) && size > SMALLEST; size *= STEP) box.style.fontSize = `${size}em`;
    }
  }

  const seen = new Set([...document.querySelectorAll("[data-entry]")].map(({ dataset }) => dataset.entry));
  function draw() {
    const entries = [...document.querySelectorAll("[data-entry]")], newest = entries[0];
    const clues = [...document.querySelectorAll("[data-clue]")].filter(({ dataset }) => dataset.learnt === newest?.dataset.entry);
    // A roll makes way for the picture once the game has moved on, or the scene has changed.
    const last = entries.slice(0, RECENT).find((entry) => entry.querySelector(".die") || entry.dataset.kind === "stage");
    const roll = last?.matches("[data-kind=stage]") ? null : last;
    const setting = roll ? [] : copies(document.querySelectorAll(".scene .prose"));
    paravent.fill(shown, clues.length ? clues.map(poster) : [...told(roll), ...setting]);
    document.getElementById("hint").hidden = Boolean(newest);
    paravent.fill(caption, clues.length || newest === last ? [] : told(newest));
    fit();
    if (roll && !seen.has(roll.dataset.entry)) {
      const dice = shown.querySelectorAll(".die");
      dice.forEach((die, place) => {
        die.style.setProperty("--place", place / dice.length);
        die.classList.add("falling");
      });
    }
    for (const { dataset } of entries) seen.add(dataset.entry);
  }

  document.addEventListener("live:after", draw);
  // A picture's size is known once it has loaded. That event does not bubble.
  document.addEventListener("load", fit, true);
  addEventListener("resize", fit);
  draw();
})();
