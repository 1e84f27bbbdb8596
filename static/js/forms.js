// What the other scripts share, and what every whole-page form needs. The admin site loads it too, without htmx.
window.paravent = {
  cookie: (name) => document.cookie.match(`(?:^|; )${name}=([^;]+)`)?.[1] || "",
  element: (tag, textContent, className = "") => Object.assign(document.createElement(tag), { textContent, className }),
  newToken: () => crypto.getRandomValues(new Uint32Array(4)).reduce((all, part) => all + part.toString(36), ""),
  // For when the page's own script decides it, as when the login has ended: there is nothing to ask the user.
  reload() {
    paravent.reloading = true;
    location.reload();
  },
};
(() => {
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
