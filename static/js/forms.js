// This holds what the other scripts share, and what every whole-page form needs. The admin site loads it too, without htmx.
window.paravent = {
  cookie: (name) => document.cookie.match(`(?:^|; )${name}=([^;]+)`)?.[1] || "",
  element: (tag, textContent, className = "") => Object.assign(document.createElement(tag), { textContent, className }),
  newToken: () => crypto.getRandomValues(new Uint32Array(4)).reduce((all, part) => all + part.toString(36), ""),
  cameByHistory: () => performance.getEntriesByType("navigation")[0]?.type === "back_forward",
};
(() => {
  // When a script reloads the page, as it does once the login has ended, there is nothing to ask the user.
  let reloading = false;
  paravent.reload = () => {
    reloading = true;
    location.reload();
  };
  paravent.warn = (unloading) => {
    if (reloading) return;
    unloading.preventDefault();
    unloading.returnValue = true;
  };

  // What is typed and not yet saved is kept on the device, whose storage may be full or turned off.
  function attempt(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }
  const shelf = (prefix) => ({
    read: (key) => attempt((storage) => JSON.parse(storage[prefix + key])),
    write: (key, value) => attempt((storage) => (storage[prefix + key] = JSON.stringify(value))),
    drop: (key) => attempt((storage) => delete storage[prefix + key]),
  });
  // Marks hold what this device has shown, and its reader's choices.
  paravent.marks = shelf("paravent-mark ");
  const PREFIX = "paravent-draft ";
  const drafts = (paravent.drafts = {
    ...shelf(PREFIX),
    // A draft holds the token that it was last sent with.
    dropSaved(token) {
      const keys = (attempt(Object.keys) || []).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
      for (const key of keys) if (token && drafts.read(key)?.token === token) drafts.drop(key);
    },
  });
  // The page that sent a form is gone when the answer comes, so the server names what it saved in a cookie.
  const dropSaved = () => drafts.dropSaved(paravent.cookie("paravent_saved"));
  addEventListener("pageshow", dropSaved);
  dropSaved();

  // A browser cuts a paste at `maxlength` without a word. The server refuses it instead, and names the limit.
  document.addEventListener("beforeinput", ({ target }) => target.removeAttribute("maxlength"), true);

  // A form keeps its token while its page waits for the answer. Brought back by Back, it is a new act.
  let token = "";
  addEventListener("pagehide", () => (token = ""));

  document.addEventListener("submit", ({ target: form }) => {
    if (form.method !== "post") return;
    if (!form.elements.token) form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "token" }));
    form.elements.token.value = token ||= paravent.newToken();
    // A login in another tab has changed the CSRF token since this page was drawn.
    const csrf = form.elements.csrfmiddlewaretoken;
    if (csrf) csrf.value = paravent.cookie("csrftoken") || csrf.value;
  }, true);
})();
