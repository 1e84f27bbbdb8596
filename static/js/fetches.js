// What htmx only fetches, such as a preview, shows the answer to the reader's last question, or says that none came.
(() => {
  const { scopeOf, hasFailed, isRefusal, lostAlerts } = paravent;

  // An answer is dropped if its question has been asked again since: it would undo the reader's last choice.
  const asked = new WeakMap();
  const askAgain = (element) => asked.set(element, (asked.get(element) || 0) + 1);
  document.addEventListener("htmx:confirm", ({ detail }) => askAgain(detail.elt));
  document.addEventListener("htmx:beforeSend", ({ detail }) => (detail.xhr.question = asked.get(detail.elt)));
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const { verb, elt: element } = detail.requestConfig;
    if (verb === "get" && detail.xhr.question !== asked.get(element)) detail.shouldSwap = false;
  });

  const failures = new WeakMap();
  document.addEventListener("htmx:beforeRequest", ({ detail: { elt: element, xhr, requestConfig } }) => {
    if (requestConfig.verb !== "get") return;
    const scope = scopeOf(element);
    paravent.whenEnded(xhr, () => {
      // The alert of an act that got no answer already says that the server is out of reach.
      const isKnown = xhr.status !== 401 && !isRefusal(xhr) && lostAlerts().some((alert) => scope.contains(alert));
      if (!hasFailed(xhr)) failures.get(element)?.remove();
      else if (!isKnown) failures.set(element, paravent.showFailure(scope, xhr) ?? failures.get(element));
    });
  });

  Object.assign(paravent, { askAgain });
})();
