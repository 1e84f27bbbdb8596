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

  // The turn opens on the attack, or on the spells at hand, unless the player is busy or has already asked for either.
  // By post most words ask for no roll, so none is offered.
  const BUSY_MS = 10000, isByPost = document.getElementById("thread");
  let round, isOffered, mustShow;
  function offer() {
    if (!paravent.tappedWithin(BUSY_MS)) document.getElementById("recap")?.removeAttribute("open");
    const isBusy = isByPost || words.value || document.activeElement === words || paravent.tappedWithin(BUSY_MS);
    if (isBusy || document.querySelector("#chances input:checked:not([value=action]), [data-request=attack], [data-request=magic]")) return;
    mustShow = true;
    isOffered = !chances.querySelector("[data-spell]");
    paravent.choose(isOffered ? { mode: "attack" } : {});
  }
  chances.addEventListener("htmx:afterSettle", ({ detail }) => {
    if (!mustShow || !detail.requestConfig.wanted) return;
    mustShow = false;
    for (const id of ["saved-spells", "weapon", "target", "modes"]) document.getElementById(id)?.scrollIntoView({ block: "nearest" });
  });

  // An offer that the player has not taken up ends with the turn.
  chances.addEventListener("change", () => (isOffered = false));

  paravent.follow("status", () => {
    if (round === (round = paravent.regions.get("status").querySelector(".yours")?.dataset.round)) return;
    if (round && "connected" in document.body.dataset) shake();
    if (round) offer();
    else if (isOffered && !words.value) {
      isOffered = false;
      paravent.unchoose();
    }
  });
})();
