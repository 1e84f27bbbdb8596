// The GM screen's roll panel: it shows whoever is chosen, and is redrawn when the table changes.
(() => {
  const FOLLOW_MS = 2000;
  const form = () => document.getElementById("roll-form");
  const refreshPanel = () => htmx.trigger("#panel", "paravent:refresh");
  let actedAt = -Infinity, pulse = document.querySelector("[data-part=pulse]").textContent, afterAct = 0, picked = false, wanted = null;

  function redraw(shown = "") {
    outdate(shown);
    refreshPanel();
  }

  // Once a choice changes, the odds on show are those of another roll: they fade until the panel is redrawn.
  // `shown` takes the place of their fingerprint. Empty, a Roll pressed meanwhile goes through; any other word matches
  // no preview, so the server refuses it.
  function outdate(shown) {
    document.getElementById("panel").dataset.outdated = shown;
    form().elements.shown.value = shown;
  }
  document.addEventListener("htmx:afterRequest", ({ target, detail }) => target.id === "panel" && !detail.successful && outdate("unanswered"));
  document.addEventListener("live:connected", () => form().elements.shown.value === "unanswered" && refreshPanel());
  document.addEventListener("paravent:refused", ({ target }) => target.closest("#panel") && refreshPanel());

  document.addEventListener("paravent:secret", () => redraw());

  function markChosen() {
    const chosen = form().closest(".sunk") ? null : form().elements.who.value;
    for (const button of document.querySelectorAll("[data-who][aria-pressed]")) button.setAttribute("aria-pressed", button.dataset.who === chosen);
  }

  document.addEventListener("click", ({ target }) => {
    document.querySelector("[data-passing]")?.remove();
    const who = target.closest("[data-who]")?.dataset.who;
    if (!who) return;
    if (who !== form().elements.who.value) {
      form().elements.bonus.value = 0;
      for (const box of form().querySelectorAll("[name=targets], [name=sweep], [name=willpower], [name=speciality], [name^=sphere], [name=effect]")) box.checked = false;
      for (const field of form().querySelectorAll("[name=damage], [name=spell_name], [name=typed]")) field.value = "";
    }
    // It is set at once, so that a Roll pressed before the panel is redrawn is already for this character.
    form().elements.who.value = who;
    form().elements.in_turn?.remove();
    picked = true;
    wanted = null;
    actedAt = -Infinity;
    paravent.clearAlerts(form(), true);
    target.dispatchEvent(new Event("paravent:chosen"));
    markChosen();
    redraw();
  });

  document.addEventListener("change", ({ target }) => {
    if (target.form === form() && target.type !== "text") actedAt = -Infinity;
    if (target.form === form() && !["reason", "typed"].includes(target.name)) outdate("");
  });

  // A number field reports a change only when it is left, which is too late for odds shown before the roll.
  document.addEventListener("input", ({ target }) => {
    if (target.matches(".controls [name=amount]")) target.form.querySelector(".primary").hidden = target.value.trim().startsWith("+");
    if (target.form !== form() || (target.type !== "number" && !["damage", "condition"].includes(target.name)) || !target.value) return;
    actedAt = -Infinity;
    redraw();
  });

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if ("rolls" in detail.elt.dataset) detail.parameters.typed = form().elements.typed.value;
    if (detail.elt.id !== "panel") return;
    Object.assign(detail.parameters, (detail.wanted = wanted));
    // The panel moves to the next fighter after the GM's own act, and never from under what they are typing.
    const typing = [...form().querySelectorAll("input[data-once]")].some((input) => input.type === "text" && input.value);
    if (performance.now() - actedAt < FOLLOW_MS) detail.parameters.follow = "yes";
    else if (typing) detail.parameters.follow = "no";
    else if (picked) detail.parameters.follow = "picked";
  });

  // A character clicked before the panel has caught up with the turn stays chosen.
  document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "panel" && (picked = false));

  // A request or a saved spell comes in by the panel's own next redrawing, so that no earlier one can overwrite it.
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-adjust], [data-load]");
    if (!button) return;
    const { adjust = "", load = "" } = button.dataset;
    wanted = { adjust, load, private: Boolean(button.closest("[data-request]")?.querySelector("[name=private]:checked")) };
    actedAt = -Infinity;
    button.dispatchEvent(new Event("paravent:chosen"));
    redraw("loading");
  });
  document.addEventListener("htmx:afterRequest", ({ detail }) => detail.xhr.status === 422 && detail.requestConfig.wanted && ((wanted = null), refreshPanel()));
  document.addEventListener("htmx:afterSettle", ({ detail }) => {
    if (!wanted || detail.requestConfig?.wanted !== wanted) return;
    wanted = null;
    // A spell that needs targets brings them into view, above the odds.
    document.querySelector("#spell[open] #targets")?.scrollIntoView({ block: "center" });
  });

  // What is unfolded in the panel could be out of sight. It opens just after the click.
  document.addEventListener("click", ({ target }) => {
    const fold = target.closest("#panel summary")?.parentElement;
    if (fold && !fold.open) setTimeout(() => fold.scrollIntoView({ block: "nearest" }));
  });

  document.addEventListener("paravent:acted", ({ target }) => {
    const isPlay = target.closest(".middle, #command, [data-request]");
    form().elements.shown.value = "";
    actedAt = performance.now();
    clearTimeout(afterAct);
    // A moment later, so that the players' pages are served first.
    afterAct = setTimeout(() => {
      // The result must be in sight, wherever the journal was left.
      if (isPlay) document.querySelector(".right").scrollTo(0, 0);
      refreshPanel();
    }, 120);
  });

  document.addEventListener("live:pulse", ({ target }) => {
    if (pulse === (pulse = target.textContent)) return;
    refreshPanel();
    paravent.refreshDialog();
    const search = document.querySelector(".cast [name=q]");
    if (search.value) htmx.trigger(search, "paravent:search");
  });

  for (const name of ["htmx:afterSwap", "paravent:rise", "live:party", "live:npcs", "live:aside"]) document.addEventListener(name, markChosen);
  markChosen();
})();
