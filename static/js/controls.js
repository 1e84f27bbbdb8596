// Markup asks for these small behaviours with a data attribute.
(() => {
  // Safari keeps a script's cookie for a week, so the server is asked to set it again.
  function remember(name, value, button) {
    document.cookie = `${name}=${value}; path=/; max-age=34560000; samesite=lax`;
    return fetch(button.dataset.keptBy, { keepalive: true }).catch(() => {});
  }

  const behaviours = {
    language: (code, button) => remember("django_language", code, button).then(() => location.reload()),
    switchTheme(_, button) {
      const root = document.documentElement.dataset;
      const dark = root.theme ? root.theme === "dark" : !matchMedia("(prefers-color-scheme: light)").matches;
      remember("paravent_theme", (root.theme = dark ? "light" : "dark"), button);
    },
    close: (_, button) => button.closest("dialog").close(),
    dismiss: (_, button) => button.closest(".alert, .notice").remove(),
    print: () => print(),
    step(direction, button) {
      const input = button.parentElement.querySelector("input");
      input.stepUp(Number(direction));
      input.dispatchEvent(new Event("change", { bubbles: true }));
    },
  };

  // A click on the chosen radio of an optional group takes the choice back, unless that choice is left over from the
  // last roll or character: whoever clicks it then is spelling out a new roll, and means to have it.
  let wasChosen = null;
  const meant = new Map();
  document.addEventListener("paravent:acted", () => meant.clear());
  document.addEventListener("pointerdown", ({ target }) => (wasChosen = target.matches("[data-optional] :checked") ? target : null));
  document.addEventListener("keydown", (event) => {
    if (event.key !== " " || !event.target.matches("[data-optional] [type=radio]:checked")) return;
    event.preventDefault();
    unchoose(event.target);
  });

  function unchoose(radio) {
    radio.checked = false;
    radio.dispatchEvent(new Event("change", { bubbles: true }));
  }

  document.addEventListener("click", (event) => {
    const { target } = event;
    if (target.closest("[data-who]")) meant.clear();
    if (target.type === "radio") {
      if (target === wasChosen && !paravent.isSecondClick(event) && meant.get(target.name) === target.value) unchoose(target);
      meant.set(target.name, target.value);
    }
    wasChosen = null;
    for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(target) || target.matches("[aria-haspopup]")) menu.open = false;
    const button = target.closest("button");
    for (const [name, value] of Object.entries(button?.dataset || {})) behaviours[name]?.(value, button);
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !event.target.matches("[hx-post] textarea")) return;
    event.preventDefault();
    event.target.form.querySelector("[type=submit]")?.click();
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "dialog" && !target.open) target.showModal();
  });

  // Back would find the menu as it was left.
  addEventListener("pagehide", () => document.querySelector(".menu[open]")?.removeAttribute("open"));

  function refreshDialog() {
    const live = document.querySelector("dialog[open] [hx-trigger='paravent:refresh']");
    if (live) htmx.trigger(live, "paravent:refresh");
  }

  Object.assign(paravent, { refreshDialog });
})();

// A value that is only offered gives way to the first letter typed.
document.addEventListener("focusin", ({ target }) => target.matches("[data-offered]") && target.value === target.defaultValue && target.select());
