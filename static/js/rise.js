// The roll rises over the foot of the story when a character is clicked, and sinks once it is made.
// It stays up in a fight, unless that is played in the thread, and while there is no story to read.
(() => {
  const middle = document.querySelector(".middle"), panel = document.getElementById("panel"), { regions } = paravent;
  const isFighting = () => Boolean(regions.get("order").firstElementChild);
  const hasStory = () => document.getElementById("scene-pane").hidden || Boolean(regions.get("scene").querySelector("[data-scene]"));
  const staysUp = () => isFighting() && !document.querySelector("[data-pane=thread]:not([hidden])");
  const isSunk = () => middle.classList.contains("sunk");
  const more = () => document.getElementById("more");
  let wasFighting = isFighting(), isWanted = wasFighting || new URLSearchParams(location.search).has("who");

  function place(wanted = isWanted) {
    isWanted = wanted;
    const sinks = !isWanted && hasStory(), focused = document.activeElement;
    middle.classList.toggle("no-story", !hasStory());
    middle.classList.toggle("fighting", isFighting());
    if (sinks === isSunk()) return;
    const chosen = document.querySelector(".cast [data-who][aria-pressed=true]");
    middle.classList.toggle("sunk", sinks);
    if (sinks) more().open = false;
    // The keyboard carries on from the character, rather than from the top of the page.
    if (sinks && panel.contains(focused) && !focused.getClientRects().length) chosen?.focus({ preventScroll: true });
    document.dispatchEvent(new Event("paravent:rise"));
  }

  document.addEventListener("click", ({ target }) => {
    if (target.closest("#sink")) return place(false);
    if (!target.closest("[data-who], [data-adjust], [data-load], .skip")) return;
    place(true);
    // On a narrow screen the columns are stacked, and the roll may be far below the cast.
    document.getElementById("panel-head").scrollIntoView({ block: middle.scrollHeight > innerHeight ? "start" : "nearest" });
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape" && !target.closest("#command") && !document.querySelector("dialog[open]")) place(false);
    // Dice typed at the foot are for another button. Enter must not make a roll whose odds are out of sight.
    if (key !== "Enter" || target.id !== "typed" || !isSunk()) return;
    event.preventDefault();
    place(true);
  });

  document.addEventListener("paravent:acted", ({ target }) => {
    if (target.closest("#roll-form") && !("keepsFields" in target.dataset)) place(staysUp());
    else if (staysUp() && target.closest("[data-region=order]")) place(true);
  });
  document.addEventListener("live:order", () => wasFighting !== (wasFighting = isFighting()) && place(staysUp()));
  document.addEventListener("live:scene", () => place());
  document.addEventListener("paravent:tab", () => place(isFighting() && !document.getElementById("scene-pane").hidden));

  // Nothing that changes the roll stays folded away.
  panel.addEventListener("htmx:afterSwap", () => "set" in more().dataset && (more().open = true));
  place();
})();
