// What every htmx request needs: the CSRF header, the token of its act, and a word in place when it fails.
(() => {
  const words = document.body.dataset;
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
    close.setAttribute("aria-label", words.closeLabel);
    close.dataset.dismiss = "";
    alert.append(close);
  }

  // A token names one act, and the server does each token once. Controls are told apart by a name, not by what they
  // would send: a live update may have changed that, or replaced the element, since the first press.
  function nameOf(element, event) {
    const values = (element.getAttribute("hx-vals") || "").replace(/"shown": "\w*"/, "");
    return [element.dataset.act ?? (element.id || element.getAttribute("hx-post") + values), event?.submitter?.name].join();
  }
  const held = (field) => (["checkbox", "radio"].includes(field.type) ? field.checked : field.value);
  const lostAlerts = () => [...document.querySelectorAll("[data-transient]")].filter((alert) => alert.lostAct);
  const underWay = new Set();
  let editedAt = -Infinity, resending = null;
  for (const name of ["input", "change", "paravent:chosen"]) document.addEventListener(name, ({ timeStamp }) => (editedAt = timeStamp), true);

  // The fields that serve one act, with what they hold now.
  function singleUse(element) {
    const own = "keepsFields" in element.dataset ? [] : element.closest("form")?.querySelectorAll("[data-once]") || [];
    const dice = "rolls" in element.dataset ? document.querySelectorAll("#typed") : [];
    return [...own, ...dice].map((field) => [field, held(field)]);
  }

  function actOf({ elt: element, path, formData, triggeringEvent }) {
    // htmx holds a request back while another is under way, so it may have been made well before now.
    const madeAt = triggeringEvent?.timeStamp ?? performance.now(), name = nameOf(element, triggeringEvent);
    const alert = lostAlerts().find(({ lostAct }) => (resending ? lostAct === resending : lostAct.name === name && lostAct.endedAt <= madeAt));
    const first = alert?.lostAct;
    alert?.remove();
    if (first && (resending || editedAt < first.madeAt)) return { ...first, madeAt };
    // A retry that was edited by hand keeps the token: it is done as it now reads, unless the first try had arrived.
    const token = first?.token ?? paravent.newToken();
    return { name, element, path, token, madeAt, fields: [...formData], scope: scopeOf(element), once: singleUse(element), first };
  }

  function offerRetry(alert, act) {
    const button = Object.assign(paravent.element("button", words.tryAgain), { type: "button" });
    button.addEventListener("click", () => {
      resending = act;
      htmx.ajax("POST", act.path, act.element.isConnected ? { source: act.element } : { source: act.scope, swap: "none" }).catch(() => {});
      resending = null;
    });
    alert.lostAct = act;
    alert.append(" ", button);
  }

  // A second press while the answer is awaited is impatience, unless the button is made to be pressed many times.
  document.addEventListener("htmx:confirm", (event) => {
    const { elt: element, verb, triggeringEvent } = event.detail, name = nameOf(element, triggeringEvent);
    const isAwaited = [...underWay].some((act) => act.name === name && editedAt < act.madeAt);
    if (verb !== "get" && isAwaited && !("repeats" in element.dataset)) event.preventDefault();
  });

  // Presses that wait for their turn would be lost with the page.
  const queued = new Map();
  document.addEventListener("htmx:confirm", ({ detail }) => "repeats" in detail.elt.dataset && queued.set(detail.triggeringEvent, detail.elt));
  addEventListener("beforeunload", (event) => [...queued.values()].some((button) => button.isConnected) && paravent.warn(event));

  // On the window, so that the other scripts have added their fields by now.
  addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.verb === "get") return;
    queued.delete(detail.triggeringEvent);
    const act = (detail.act = actOf(detail));
    // A retry is sent as it first was, except that it obeys a Secret that has been turned on since.
    for (const name of new Set(detail.formData.keys())) if (name !== "secret") detail.formData.delete(name);
    for (const [name, value] of act.fields) detail.formData[name === "secret" ? "set" : "append"](name, value);
    detail.formData.set("token", act.token);
    detail.path = act.path;
    detail.headers["X-CSRFToken"] = paravent.cookie("csrftoken");
  });

  const announce = ({ element }, name, detail) => (element.isConnected ? element : document.body).dispatchEvent(new CustomEvent(name, { bubbles: true, detail }));

  function done(act, xhr) {
    // Whoever saw a failure here and did something else has given it up.
    const givenUp = ({ lostAct }) => lostAct.scope === act.scope && lostAct.name !== act.name && lostAct.endedAt <= act.madeAt;
    for (const alert of lostAlerts().filter(givenUp)) alert.remove();
    clearAlerts(act.scope);
    const wasDone = xhr.getResponseHeader("Paravent-Already-Done");
    if (wasDone) say(act.scope, words.alreadyDone, "notice", "status");
    // A refusal that was on show when this act was made has been read, and may no longer be true.
    for (const refusal of document.querySelectorAll("[data-refusal][data-transient]")) if (refusal.shownAt < act.madeAt) refusal.remove();
    // A field that serves one act is emptied, unless it already holds something for the next.
    for (const [field, sent] of (wasDone && act.first ? act.first : act).once) {
      if (!sent || held(field) !== sent) continue;
      // A redrawing that was asked for meanwhile would bring the old value back.
      const echoed = field.closest("[data-echoed]");
      if (echoed) askAgain(echoed);
      if (sent === true) field.checked = false;
      else field.value = "";
    }
    if (act.element.closest("[data-closes]") && !(wasDone && act.first)) act.element.closest("dialog")?.close();
    announce(act, "paravent:acted", Object.fromEntries(act.fields));
  }

  // Of what only failed to be fetched, nothing is left to say once it has come.
  const unfetched = new WeakMap();

  // Listening on the request itself: a live update may remove the element before the answer comes.
  document.addEventListener("htmx:beforeRequest", ({ detail: { elt: element, xhr, requestConfig: { act } } }) => {
    const scope = act?.scope ?? scopeOf(element);
    if (act) underWay.add(act);
    function ended() {
      if (act) act.endedAt = performance.now();
      underWay.delete(act);
      if (xhr.status === 401) paravent.reload();
      else if (xhr.status >= 400 && xhr.responseText.includes("data-refusal")) {
        showAlert(scope, paravent.parse(xhr.responseText));
        if (act) announce(act, "paravent:refused");
      } else if (xhr.status >= 400 || !xhr.status) {
        if (!act && lostAlerts().some((alert) => scope.contains(alert))) return;
        const alert = say(scope, words.failed, "alert", "alert");
        if (act) offerRetry(alert, act);
        else unfetched.set(element, alert);
        addCloseButton(alert);
      } else if (act) done(act, xhr);
      else unfetched.get(element)?.remove();
    }
    xhr.addEventListener("abort", () => underWay.delete(act));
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

  // The server often answers between the two halves of a double click, and the second would then be a new act, even
  // on another button that has slid into the same place. A quick tap beside the first is meant, and counts.
  const acts = (button) => button?.closest("[hx-post]") || button?.form?.matches("[hx-post]");
  let pressed;
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button"), { clientX: x, clientY: y, timeStamp } = event;
    const name = acts(button) && nameOf(button) + button.form?.id, { left, right, top, bottom } = pressed?.box || {};
    const isOnIt = x >= left - 1 && x <= right && y >= top - 1 && y <= bottom;
    // A browser that sees another element under the pointer may count the second click as a first.
    const hasSlid = isOnIt && event.detail && pressed.name && pressed.name !== name && timeStamp - pressed.timeStamp < DOUBLE_TAP_MS;
    if (!hasSlid && !(isOnIt && isSecondClick(event))) pressed = button && { box: button.getBoundingClientRect(), name, timeStamp };
    else if (name && !("repeats" in button.dataset)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);

  // A key that is held down is one press.
  document.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && !event.target.matches("textarea, [data-repeats]")) event.preventDefault();
  }, true);

  Object.assign(paravent, { clearAlerts, addCloseButton, isSecondClick });
})();
