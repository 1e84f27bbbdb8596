// What every htmx request needs: the CSRF header, the token of its act, and a word in place when it fails.
(() => {
  const words = document.body.dataset;
  const scopeOf = (element) => element.closest("[data-alerts]") || element.closest("form") || document.querySelector("main");

  function clearAlerts(scope) {
    for (const alert of scope.querySelectorAll("[data-transient]")) alert.remove();
  }

  function showAlert(element, alert) {
    const scope = scopeOf(element.isConnected ? element : document.querySelector("main"));
    clearAlerts(scope);
    alert.dataset.transient = "";
    alert.shownAt = performance.now();
    (scope.querySelector("[data-alert-here]") || scope).append(alert);
    htmx.process(alert);
    alert.scrollIntoView({ block: "nearest" });
  }

  function say(element, text, className, role) {
    const line = paravent.element("p", text, className);
    line.setAttribute("role", role);
    showAlert(element, line);
    return line;
  }

  // A token names one act, and the server does each token once. The same thing asked again is that same act only if
  // the user had no answer yet: they were told to try again, or pressed again while waiting. On a button that is made
  // to be pressed many times (`data-repeats`), a press while waiting is a new act.
  const latest = new WeakMap();
  const held = (field) => (field.type === "checkbox" ? field.checked : field.value);
  let failures = [];

  function actOf({ elt: element, path, formData, triggeringEvent }) {
    // htmx holds a request back while another is under way, so it may have been made well before now.
    const madeAt = triggeringEvent?.timeStamp ?? performance.now();
    // `shown` is left out: it changes once the first sending has arrived.
    const content = path + JSON.stringify([...formData].filter(([name]) => name !== "shown"));
    const retried = failures.find((act) => act.content === content && act.endedAt <= madeAt), last = latest.get(element);
    const impatient = last?.content === content && madeAt < last.endedAt && !("repeats" in element.dataset);
    const token = (retried || (impatient && last) || {}).token ?? paravent.newToken();
    failures = failures.filter((act) => act.token !== token);
    const once = [...element.closest("form")?.querySelectorAll("[data-once]") || []].map((field) => [field, held(field)]);
    return { content, token, madeAt, endedAt: Infinity, scope: scopeOf(element), once };
  }

  // Presses that wait for their turn would be lost with the page.
  const queued = new Map();
  document.addEventListener("htmx:confirm", ({ detail }) => "repeats" in detail.elt.dataset && queued.set(detail.triggeringEvent, detail.elt));
  addEventListener("beforeunload", (event) => [...queued.values()].some((button) => button.isConnected) && paravent.warn(event));

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.verb === "get") return;
    queued.delete(detail.triggeringEvent);
    latest.set(detail.elt, (detail.act = actOf(detail)));
    detail.parameters.token = detail.act.token;
    detail.headers["X-CSRFToken"] = paravent.cookie("csrftoken");
  });

  const announce = (element, name) => (element.isConnected ? element : document.body).dispatchEvent(new Event(name, { bubbles: true }));

  function done(element, act, xhr) {
    // Whoever saw a failure here and did something else has given it up. Any other failure keeps its alert.
    const givenUp = ({ scope, content, endedAt }) => scope === act.scope && content !== act.content && endedAt <= act.madeAt;
    failures = failures.filter((failure) => failure.token !== act.token && !givenUp(failure));
    if (!failures.some(({ scope }) => scope === act.scope)) {
      clearAlerts(scopeOf(element));
      if (xhr.getResponseHeader("Paravent-Already-Done")) say(element, words.alreadyDone, "notice", "status");
    }
    // A refusal that was on show when this act was made has been read, and may no longer be true.
    for (const refusal of document.querySelectorAll("[data-refusal][data-transient]")) if (refusal.shownAt < act.madeAt) refusal.remove();
    // A field that serves one act is emptied, unless it already holds something for the next.
    for (const [field, sent] of act.once) {
      if (!sent || held(field) !== sent) continue;
      // A redrawing that was asked for meanwhile would bring the old value back.
      const echoed = field.closest("[data-echoed]");
      if (echoed) askAgain(echoed);
      if (field.type === "checkbox") field.checked = false;
      else field.value = "";
    }
    if (element.closest("[data-closes]")) element.closest("dialog")?.close();
    announce(element, "paravent:acted");
  }

  // Of what only failed to be fetched, nothing is left to say once it has come.
  const unfetched = new WeakMap();

  // Listening on the request itself: a live update may remove the element before the answer comes.
  document.addEventListener("htmx:beforeRequest", ({ detail: { elt: element, xhr, requestConfig: { act } } }) => {
    function ended() {
      if (act) act.endedAt = performance.now();
      if (xhr.status === 401) paravent.reload();
      else if (xhr.status >= 400 && xhr.responseText.includes("data-refusal")) {
        showAlert(element, paravent.parse(xhr.responseText));
        if (act) announce(element, "paravent:refused");
      } else if (xhr.status >= 400 || !xhr.status) {
        const alert = say(element, words.failed, "alert", "alert");
        alert.append(paravent.parse(`<button type="button" class="quiet" data-dismiss>✕</button>`));
        alert.lastChild.setAttribute("aria-label", words.closeLabel);
        if (act) failures.push(act);
        else if (!failures.length) unfetched.set(element, alert); // Or it has replaced the alert of a lost act.
      } else if (act) done(element, act, xhr);
      else unfetched.get(element)?.remove();
    }
    for (const name of ["load", "error", "timeout"]) xhr.addEventListener(name, ended);
  });

  // An answer is dropped if its question has been asked again since: it would undo the reader's last choice.
  const asked = new WeakMap();
  const askAgain = (element) => asked.set(element, (asked.get(element) || 0) + 1);
  document.addEventListener("htmx:confirm", ({ detail }) => askAgain(detail.elt));
  document.addEventListener("htmx:beforeSend", ({ detail }) => (detail.xhr.question = asked.get(detail.elt)));
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const { verb, elt: element } = detail.requestConfig;
    if (verb === "get" && detail.xhr.question !== asked.get(element)) detail.shouldSwap = false;
  });

  // iOS gives every tap a `detail` of 1, so taps are counted here: a finger that comes back soon to the same spot.
  const DOUBLE_TAP_MS = 500, FINGER_PX = 40;
  let lifted, tappedAgain;
  document.addEventListener("pointerup", (event) => (lifted = event), true);
  document.addEventListener("pointerdown", ({ pointerType, timeStamp, x, y }) => {
    tappedAgain = pointerType !== "mouse" && timeStamp - lifted?.timeStamp < DOUBLE_TAP_MS && Math.hypot(x - lifted.x, y - lifted.y) < FINGER_PX;
  }, true);
  // A key, or a script, clicks with a `detail` of 0.
  const isSecondClick = ({ detail }) => detail > (tappedAgain ? 0 : 1);

  // The server often answers between the two halves of a double click, and the second would then be a new act,
  // even on another button that has slid into the same place. A quick tap beside the first is meant, and counts.
  let pressed;
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button"), { clientX: x, clientY: y } = event;
    const again = isSecondClick(event) && pressed && x >= pressed.left - 1 && x <= pressed.right && y >= pressed.top - 1 && y <= pressed.bottom;
    if (!again) pressed = button?.getBoundingClientRect();
    else if (button?.closest("[hx-post]") && !("repeats" in button.dataset)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);

  Object.assign(paravent, { clearAlerts, isSecondClick });
})();
