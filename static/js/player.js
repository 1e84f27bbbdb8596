// The Play tab: the chances follow the sheet, the buttons stay under the finger, and the phone buzzes on its turn.
(() => {
  let timer = 0;
  function refreshChances() {
    clearTimeout(timer);
    timer = setTimeout(() => htmx.trigger("#chances", "paravent:refresh"), 100);
  }

  for (const name of ["status", "sheet", "order", "rules", "tasks"]) document.addEventListener(`live:${name}`, refreshChances);
  for (const name of ["live:sheet", "live:requests"]) document.addEventListener(name, paravent.refreshDialog);

  const [chances, form, words, buzz] = ["chances", "ask-form", "intent", "buzz"].map((id) => document.getElementById(id));

  // A banner that comes or goes must not move the buttons under someone who is tapping them.
  const STEADY_MS = 2500;
  let tapped = null, tappedAt = -Infinity, topBefore = 0;
  const measure = () => (topBefore = tapped?.getBoundingClientRect().top);
  function steady() {
    if (tapped?.isConnected && performance.now() - tappedAt < STEADY_MS) {
      tapped.closest(".pane").scrollBy(0, tapped.getBoundingClientRect().top - topBefore);
    }
  }

  document.addEventListener("pointerdown", ({ target }) => {
    tapped = target.closest("#chances > [id], [data-region=sheet]");
    tappedAt = performance.now();
    measure();
  });
  for (const name of ["live:before", "htmx:beforeSwap"]) document.addEventListener(name, measure);
  // tabs.js loads first, so the result box is already redrawn by then.
  for (const name of ["live:after", "htmx:afterSwap"]) document.addEventListener(name, steady);

  function unchoose() {
    for (const choice of chances.querySelectorAll("input")) choice.checked = false;
    for (const list of chances.querySelectorAll("select")) list.value = "";
    htmx.trigger(chances, "paravent:refresh");
  }

  form.addEventListener("click", ({ target }) => {
    if (target.id !== "unchoose") return;
    unchoose();
    words.focus();
  });

  function grow() {
    words.style.height = "";
    if (words.value) words.style.height = `${words.scrollHeight + 2}px`;
  }
  // Unsent words wait on the device, since a phone may drop the page at any time.
  const draftKey = `seat ${form.getAttribute("hx-post")}`;
  function keepWords() {
    if (words.value) paravent.drafts.write(draftKey, { text: words.value });
    else paravent.drafts.drop(draftKey);
    grow();
  }
  words.value ||= paravent.drafts.read(draftKey)?.text ?? "";
  if (words.offsetParent) grow();
  words.addEventListener("input", keepWords);
  words.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && form.elements.ask.click());

  document.addEventListener("paravent:acted", ({ target }) => {
    if (!target.closest("#ask-form")) return;
    tapped = null;
    // A roll is asked for once: the next words must not ask for it again, nor spend its Quintessence.
    unchoose();
    keepWords();
    chances.closest(".pane").scrollTo(0, 0);
  });

  // A computer's browser has `vibrate` too, and nothing to shake. Firefox for Android says that it has vibrated, and never does.
  buzz.parentElement.hidden = !navigator.vibrate || navigator.userAgent.includes("Firefox/") || !matchMedia("(pointer: coarse)").matches;
  buzz.checked = Boolean(paravent.marks.read("buzz"));
  const shake = () => buzz.checked && navigator.userActivation?.hasBeenActive !== false && navigator.vibrate?.([150, 80, 150]);
  buzz.addEventListener("change", () => {
    paravent.marks.write("buzz", buzz.checked);
    shake();
  });
  const myRound = () => document.querySelector(".yours")?.dataset.round;
  let round = myRound(), turnBegins = false;
  document.addEventListener("live:status", () => {
    turnBegins = Boolean(myRound()) && myRound() !== round;
    if (turnBegins) shake();
    round = myRound();
    if (!round) takeBack();
  });

  // The turn opens on the attack, unless the player is busy with something else or has spells at hand.
  const BUSY_MS = 10000;
  chances.addEventListener("htmx:afterSettle", () => {
    const attack = chances.querySelector("[name=mode][value=attack]");
    if (!turnBegins || !attack) return;
    turnBegins = false;
    const isBusy = words.value || document.activeElement === words || (tapped && performance.now() - tappedAt < BUSY_MS);
    if (isBusy || chances.querySelector("input:checked:not([value=action]), [data-spell]")) return;
    attack.checked = isOffered = true;
    refreshChances();
  });

  // Until the player touches it, that attack is only an offer: words alone stay words.
  let isOffered = false;
  function takeBack() {
    if (isOffered) unchoose();
    isOffered = false;
  }
  for (const name of ["click", "change"]) chances.addEventListener(name, () => (isOffered = false));
  words.addEventListener("input", takeBack);
})();
