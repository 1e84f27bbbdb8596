// The Play tab: the chances follow the sheet, the buttons stay under the finger, and the phone buzzes on its turn.
(() => {
  let timer = 0;
  function refreshChances() {
    clearTimeout(timer);
    timer = setTimeout(() => htmx.trigger("#chances", "paravent:refresh"), 100);
  }

  for (const name of ["status", "sheet", "order", "rules", "tasks"]) document.addEventListener(`live:${name}`, refreshChances);

  // Chances that could not be fetched come back with the connection, and the complaint goes.
  const [chances, form, words, buzz] = ["chances", "ask-form", "intent", "buzz"].map((id) => document.getElementById(id));
  let unanswered = false;
  chances.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (target !== chances) return;
    if (unanswered && detail.successful) paravent.clearAlerts(form);
    unanswered = !detail.successful;
  });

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

  form.addEventListener("click", ({ target }) => {
    if (target.id !== "unchoose") return;
    for (const choice of chances.querySelectorAll("input")) choice.checked = false;
    for (const list of chances.querySelectorAll("select")) list.value = "";
    htmx.trigger(chances, "paravent:refresh");
    words.focus();
  });

  function grow() {
    words.style.height = "";
    if (words.value) words.style.height = `${words.scrollHeight + 2}px`;
  }
  words.addEventListener("input", grow);
  words.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && form.elements.ask.click());

  document.addEventListener("paravent:acted", ({ target }) => {
    if (!target.closest("#ask-form")) return;
    tapped = null;
    // An effect is asked for once: the next request must not spend its Quintessence again.
    for (const choice of chances.querySelectorAll(".spheres input")) choice.checked = false;
    htmx.trigger(chances, "paravent:refresh");
    grow();
    chances.closest(".pane").scrollTo(0, 0);
  });

  // A computer's browser has `vibrate` too, and nothing to shake.
  buzz.parentElement.hidden = !navigator.vibrate || !matchMedia("(pointer: coarse)").matches;
  buzz.checked = Boolean(paravent.marks.read("buzz"));
  const shake = () => buzz.checked && navigator.userActivation?.hasBeenActive !== false && navigator.vibrate?.([150, 80, 150]);
  buzz.addEventListener("change", () => {
    paravent.marks.write("buzz", buzz.checked);
    shake();
  });
  const myRound = () => document.querySelector(".yours")?.dataset.round;
  let round = myRound();
  document.addEventListener("live:status", () => {
    if (myRound() && myRound() !== round) shake();
    round = myRound();
  });
})();
