// What every request needs: the CSRF header, a one-use token, and a word in place when it fails.
(() => {
  const unanswered = new WeakMap();
  const newToken = () => crypto.getRandomValues(new Uint32Array(4)).reduce((all, part) => all + part.toString(36), "");
  const scopeOf = (element) => element.closest("[data-alerts]") || element.closest("form") || document.querySelector("main");

  function clearAlerts(scope) {
    for (const alert of scope.querySelectorAll("[data-transient]")) alert.remove();
  }

  function showAlert(element, alert) {
    const scope = scopeOf(element.isConnected ? element : document.querySelector("main"));
    clearAlerts(scope);
    alert.dataset.transient = "";
    (scope.querySelector("[data-alert-here]") || scope).append(alert);
    htmx.process(alert);
    alert.scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.verb === "get") return;
    detail.headers["X-CSRFToken"] = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] || "";
    // The same thing sent again after no answer keeps its token, so it acts once even if the first one arrived.
    const content = detail.path + JSON.stringify([...detail.formData]);
    const last = unanswered.get(detail.elt);
    detail.parameters.token = last?.content === content ? last.token : newToken();
    unanswered.set(detail.elt, { content, token: detail.parameters.token });
  });

  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    const { elt: element, xhr, requestConfig } = detail;
    const acts = requestConfig.verb !== "get";
    const failed = () => {
      const alert = paravent.parse('<p class="alert" role="alert"></p>');
      alert.textContent = document.body.dataset.failed;
      showAlert(element, alert);
    };
    // Listening on the request itself: a live update may remove the element before the answer comes.
    xhr.addEventListener("error", failed);
    xhr.addEventListener("timeout", failed);
    xhr.addEventListener("load", () => {
      if (xhr.status === 401) location.reload();
      else if (xhr.status >= 400 && xhr.responseText.includes("data-refusal")) showAlert(element, paravent.parse(xhr.responseText));
      else if (xhr.status >= 400) failed();
      else if (acts) {
        unanswered.delete(element);
        clearAlerts(scopeOf(element));
        for (const field of element.closest("form")?.querySelectorAll("[data-once]") || []) {
          if (field.type === "checkbox") field.checked = false;
          else field.value = "";
        }
        if (element.closest("[data-closes]")) element.closest("dialog")?.close();
        (element.isConnected ? element : document.body).dispatchEvent(new Event("paravent:acted", { bubbles: true }));
      }
    });
  });

  // An answer is dropped if its question has been asked again since: it would undo the reader's last choice.
  const asked = new WeakMap();
  document.addEventListener("htmx:confirm", ({ detail }) => asked.set(detail.elt, (asked.get(detail.elt) || 0) + 1));
  document.addEventListener("htmx:beforeSend", ({ detail }) => (detail.xhr.question = asked.get(detail.elt)));
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const { verb, elt: element } = detail.requestConfig;
    if (verb === "get" && detail.xhr.question !== asked.get(element)) detail.shouldSwap = false;
  });

  document.addEventListener("submit", ({ target: form }) => {
    if (form.method !== "post" || form.elements.token) return;
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "token", value: newToken() }));
  });

  // The server often answers between the two halves of a double click, and the second would then be a new act,
  // even on another button that has slid into the same place. A quick tap beside the first is meant, and counts.
  let pressed;
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button"), { clientX: x, clientY: y } = event;
    const again = event.detail > 1 && pressed && x >= pressed.left - 1 && x <= pressed.right && y >= pressed.top - 1 && y <= pressed.bottom;
    if (!again) pressed = button?.getBoundingClientRect();
    else if (button?.closest("[hx-post]") && !("repeats" in button.dataset)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);

  Object.assign(paravent, { clearAlerts });
})();
