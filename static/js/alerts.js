// An alert says in place what went wrong. It is `data-transient`, and updates leave it where it is.
(() => {
  const scopeOf = (element) => element.closest("[data-alerts]") || element.closest("form") || document.querySelector("main");

  // An act that got no answer keeps its alert until it is tried again, given up or closed.
  function clearAlerts(scope, evenOfLostActs = false) {
    for (const alert of scope.querySelectorAll("[data-transient]")) if (evenOfLostActs || !alert.lostAct) alert.remove();
  }

  function showAlert(scope, alert) {
    if (!scope.isConnected) scope = document.querySelector("main");
    clearAlerts(scope);
    alert.dataset.transient = "";
    alert.shownAt = performance.now();
    (scope.querySelector("[data-alert-here]") || scope).append(alert);
    htmx.process(alert);
    alert.scrollIntoView({ block: "nearest" });
    return alert;
  }

  function say(scope, text, className, role) {
    const line = paravent.element("p", text, className);
    line.setAttribute("role", role);
    return showAlert(scope, line);
  }

  function addCloseButton(alert) {
    const close = Object.assign(paravent.element("button", "✕", "quiet"), { type: "button" });
    close.setAttribute("aria-label", document.body.dataset.closeLabel);
    close.dataset.dismiss = "";
    alert.append(close);
  }

  // If the server gave no reason of its own, this gives the alert, so that another try can be offered in it.
  function showFailure(scope, xhr) {
    if (xhr.status === 401) paravent.reload();
    else if (isRefusal(xhr)) showAlert(scope, paravent.parse(xhr.responseText));
    else {
      const alert = say(scope, document.body.dataset.failed, "alert", "alert");
      addCloseButton(alert);
      return alert;
    }
  }

  const hasFailed = (xhr) => xhr.status >= 400 || !xhr.status;
  const isRefusal = (xhr) => xhr.status >= 400 && xhr.responseText.includes("data-refusal");
  const lostAlerts = () => [...document.querySelectorAll("[data-transient]")].filter((alert) => alert.lostAct);

  // This listens on the request itself, since a live update may remove its element before the answer comes.
  function whenEnded(xhr, react) {
    for (const name of ["load", "error", "timeout"]) xhr.addEventListener(name, react);
  }

  Object.assign(paravent, { scopeOf, clearAlerts, say, addCloseButton, showFailure, hasFailed, isRefusal, lostAlerts, whenEnded });
})();
