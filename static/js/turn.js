// When the player's turn comes, the phone buzzes and offers the attack.
(() => {
  const [chances, words, buzz] = ["chances", "intent", "buzz"].map((id) => document.getElementById(id));

  // A computer's browser has `vibrate` too, and nothing to shake. Firefox for Android says that it has vibrated, and never does.
  buzz.parentElement.hidden = !navigator.vibrate || navigator.userAgent.includes("Firefox/") || !matchMedia("(pointer: coarse)").matches;
  buzz.checked = Boolean(paravent.marks.read("buzz"));
  const shake = () => buzz.checked && navigator.userActivation?.hasBeenActive !== false && navigator.vibrate?.([150, 80, 150]);
  buzz.addEventListener("change", () => {
    paravent.marks.write("buzz", buzz.checked);
    shake();
  });
  const myRound = () => paravent.regions.get("status").querySelector(".yours")?.dataset.round;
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
    const isBusy = words.value || document.activeElement === words || paravent.tappedWithin(BUSY_MS);
    if (isBusy || chances.querySelector("input:checked:not([value=action]), [data-spell]")) return;
    attack.checked = isOffered = true;
    paravent.refreshChances();
  });

  // Until the player touches it, that attack is only an offer: words alone stay words.
  let isOffered = false;
  function takeBack() {
    if (isOffered) paravent.unchoose();
    isOffered = false;
  }
  for (const name of ["click", "change"]) chances.addEventListener(name, () => (isOffered = false));
  words.addEventListener("input", takeBack);
})();
