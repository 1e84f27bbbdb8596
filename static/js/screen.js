// The GM screen: choosing who rolls, and keeping what is not a live region up to date.
(() => {
  const FOLLOW_MS = 2000;
  const form = () => document.getElementById("roll-form");
  const refreshPanel = () => htmx.trigger("#panel", "paravent:refresh");
  let actedAt = -Infinity, pulse = document.querySelector("[data-part=pulse]").textContent, afterAct = 0, picked = false;

  function markChosen() {
    for (const button of document.querySelectorAll("[data-who][aria-pressed]")) {
      button.setAttribute("aria-pressed", button.dataset.who === form().elements.who.value);
    }
  }

  document.addEventListener("click", ({ target }) => {
    document.querySelector("[data-passing]")?.remove();
    const who = target.closest("[data-who]")?.dataset.who;
    if (!who) return;
    if (who !== form().elements.who.value) {
      form().elements.bonus.value = 0;
      form().elements.request.value = "";
    }
    // Set at once, so that a Roll pressed before the panel is redrawn is already for this character.
    form().elements.who.value = who;
    form().elements.in_turn?.remove();
    picked = true;
    actedAt = -Infinity;
    paravent.clearAlerts(form());
    markChosen();
    refreshPanel();
  });

  document.addEventListener("change", ({ target }) => {
    if (target.form === form() && target.type !== "text") actedAt = -Infinity;
    if (target.matches(".roster [type=number]") && target.value > 0) target.closest("tr").querySelector("[name=fighters]").checked = true;
  });

  // A number field reports a change only when it is left, which is too late for odds shown before the roll.
  document.addEventListener("input", ({ target }) => {
    if (target.form !== form() || (target.type !== "number" && target.name !== "damage") || !target.value) return;
    actedAt = -Infinity;
    refreshPanel();
  });

  // The panel moves to the next fighter after the GM's own act, and never from under what they are typing.
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.elt.id !== "panel") return;
    const typing = [...form().querySelectorAll("input[data-once]")].some((input) => input.type === "text" && input.value);
    if (performance.now() - actedAt < FOLLOW_MS) detail.parameters.follow = "yes";
    else if (typing) detail.parameters.follow = "no";
    else if (picked) detail.parameters.follow = "picked";
  });

  // A character clicked before the panel has caught up with the turn stays chosen.
  document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "panel" && (picked = false));

  document.addEventListener("paravent:acted", () => {
    actedAt = performance.now();
    clearTimeout(afterAct);
    // A moment later, so that the players' pages are served first.
    afterAct = setTimeout(refreshPanel, 120);
  });

  document.addEventListener("live:pulse", ({ target }) => {
    if (pulse === (pulse = target.textContent)) return;
    refreshPanel();
    const controls = document.querySelector("dialog[open] .controls"), search = document.querySelector(".cast [name=q]");
    if (controls) htmx.trigger(controls, "paravent:refresh");
    if (search.value) htmx.trigger(search, "paravent:search");
  });

  for (const name of ["htmx:afterSwap", "live:party", "live:npcs", "live:aside"]) document.addEventListener(name, markChosen);
  markChosen();
})();
