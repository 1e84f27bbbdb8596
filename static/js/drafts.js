// A form marked `data-draft` keeps what was changed in it on the device, until it is saved or cancelled.
// Only the changes are kept, so they go back on top of the present state and take back nobody else's.
(() => {
  const words = document.getElementById("draft-notice"), { owner } = words.dataset;
  const NOT_KEPT = ["hidden", "file", "password", "submit", "button", "fieldset", "select-multiple"];
  const guarded = new WeakMap();
  const fieldsOf = (form) => [...form.elements].filter(({ name, type }) => name && !NOT_KEPT.includes(type));

  function guard(form, { nameOf = (field) => field.name, makeRoom = () => {} } = {}) {
    const inDialog = form.hasAttribute("hx-post");
    const key = `${owner} ${inDialog ? form.getAttribute("hx-post") : location.pathname + location.search}`;
    // Such a page answers a sending that was not saved: it already holds what was typed.
    const posted = !inDialog && "posted" in words.dataset;
    const valuesOf = (source) => Object.fromEntries(fieldsOf(source)
      .filter((field) => field.type !== "radio" || field.checked)
      .map((field) => [nameOf(field), field.type === "checkbox" ? field.checked : field.value]));

    function put(values) {
      for (const field of fieldsOf(form).filter((each) => nameOf(each) in values)) {
        const value = values[nameOf(field)];
        if (field.type === "radio") field.checked = field.value === value;
        else field[field.type === "checkbox" ? "checked" : "value"] = value;
        field.closest("details")?.setAttribute("open", "");
      }
    }

    const pristine = form.cloneNode(true);
    pristine.reset();
    const draft = paravent.drafts.read(key), saved = { ...valuesOf(pristine), ...(posted && draft?.saved) };
    const changes = () => Object.fromEntries(Object.entries(valuesOf(form)).filter(([name, value]) => value !== saved[name]));
    const isChanged = () => Object.keys(changes()).length > 0;
    let leaving = false;

    function keep(token = "") {
      const typed = changes(), before = Object.fromEntries(Object.keys(typed).map((name) => [name, saved[name]]));
      if (isChanged()) paravent.drafts.write(key, { typed, saved: before, token });
      else paravent.drafts.drop(key);
    }

    function forget() {
      leaving = true;
      paravent.drafts.drop(key);
    }

    function restore() {
      makeRoom(Object.keys(draft.typed));
      put(draft.typed);
      form.dispatchEvent(new Event("paravent:restored", { bubbles: true }));
      if (!isChanged()) return paravent.drafts.drop(key);
      const notice = document.importNode(words.content.firstElementChild, true), contested = notice.querySelector("[hidden]");
      for (const name of Object.keys(changes()).filter((each) => each in draft.saved && draft.saved[each] !== saved[each])) {
        const field = fieldsOf(form).find((each) => nameOf(each) === name);
        const label = field.closest("[role=radiogroup]")?.getAttribute("aria-label") ?? field.labels[0]?.textContent ?? field.getAttribute("aria-label");
        const isWorded = !field.hidden && field.matches("textarea, [type=text], [type=number], .dot-picker *");
        contested.append(paravent.element("p", label ?? field.name), isWorded ? paravent.element("blockquote", saved[name], "prose") : "");
        contested.hidden = false;
      }
      notice.querySelector("button").addEventListener("click", () => {
        form.reset();
        paravent.drafts.drop(key);
        notice.remove();
      });
      form.before(notice);
      // A reload would otherwise scroll back down, past the notice.
      if (!inDialog) history.scrollRestoration = "manual";
      notice.scrollIntoView({ block: "center" });
      hideSavedNotice();
    }

    // Otherwise the browser puts back values of its own, with no regard for what has changed since.
    form.autocomplete = "off";
    if (draft && !posted) restore();
    for (const name of ["input", "change"]) {
      form.addEventListener(name, () => {
        leaving = false;
        keep();
        if (!inDialog) hideSavedNotice();
      });
    }
    form.addEventListener("click", ({ target }) => target.closest("[data-cancel], [data-close]") && forget());
    form.addEventListener("paravent:acted", () => inDialog && forget());
    form.addEventListener("submit", () => {
      if (inDialog) return;
      leaving = true;
      keep(form.elements.token.value);
    });
    guarded.set(form, { isUnsaved: () => !leaving && (posted || isChanged()), isPage: !inDialog });
  }

  // The notice keeps its room, so that nothing moves under the pointer.
  function hideSavedNotice() {
    for (const notice of document.querySelectorAll("[data-message], .messagelist .success")) notice.style.visibility = "hidden";
  }

  const formsInSight = () => [...document.forms].filter((form) => guarded.has(form) && form.offsetParent);
  addEventListener("beforeunload", (event) => formsInSight().some((form) => guarded.get(form).isUnsaved()) && paravent.warn(event));

  // A form tells its changes from the values that it was drawn with. After Back those may be out of date, so it is
  // drawn again. A reload would not do, as it would send a POST again.
  addEventListener("pageshow", ({ persisted }) => {
    const old = formsInSight().filter((form) => guarded.get(form).isPage);
    if (!old.length || !(persisted || paravent.cameByHistory())) return;
    for (const form of old) form.hidden = true;
    location.replace(location.pathname + location.search);
  });

  function guardAll() {
    for (const form of document.querySelectorAll("form[data-draft]")) if (!guarded.has(form)) guard(form);
  }

  document.addEventListener("htmx:afterSwap", guardAll);
  guardAll();
  Object.assign(paravent, { guard });
})();
