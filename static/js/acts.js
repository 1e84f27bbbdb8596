// One intent is one act: what htmx posts gets a token, and is sent again as it first was if its answer is lost.
(() => {
  const words = document.body.dataset, { scopeOf, lostAlerts } = paravent;

  // A token names one act, and the server does each token once. Controls are told apart by a name, not by what they
  // would send: a live update may have changed that, or replaced the element, since the first press.
  function nameOf(element, event) {
    const values = (element.getAttribute("hx-vals") || "").replace(/"shown": "\w*"/, "");
    return [element.dataset.act ?? (element.id || element.getAttribute("hx-post") + values), event?.submitter?.name].join();
  }
  const held = (field) => (["checkbox", "radio"].includes(field.type) ? field.checked : field.value);
  const underWay = new Set();
  let editedAt = -Infinity, resending = null;
  for (const name of ["input", "change", "paravent:chosen"]) document.addEventListener(name, ({ timeStamp }) => (editedAt = timeStamp), true);

  // This lists the fields that serve one act, with what they hold now.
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
    alert.lastElementChild.before(" ", button);
  }

  // A second press while the answer is awaited is impatience, unless the button is made to be pressed many times.
  document.addEventListener("htmx:confirm", (event) => {
    const { elt: element, verb, triggeringEvent } = event.detail, name = nameOf(element, triggeringEvent);
    const isAwaited = [...underWay].some((act) => act.name === name && editedAt < act.madeAt);
    if (verb !== "get" && isAwaited && !("repeats" in element.dataset)) event.preventDefault();
  });

  // The first try has already been confirmed.
  document.addEventListener("htmx:confirm", (event) => {
    const name = nameOf(event.detail.elt, event.detail.triggeringEvent);
    const isRetry = resending || lostAlerts().some(({ lostAct }) => lostAct.name === name && editedAt < lostAct.madeAt);
    if (!isRetry || !event.detail.question || event.defaultPrevented) return;
    event.preventDefault();
    event.detail.issueRequest(true);
  });

  // Presses that wait for their turn would be lost with the page.
  const queued = new Map();
  document.addEventListener("htmx:confirm", ({ detail }) => "repeats" in detail.elt.dataset && queued.set(detail.triggeringEvent, detail.elt));
  addEventListener("beforeunload", (event) => [...queued.values()].some((button) => button.isConnected) && paravent.warn(event));

  // This listens on the window, so that the other scripts have added their fields by now.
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
    paravent.clearAlerts(act.scope);
    const wasDone = xhr.getResponseHeader("Paravent-Already-Done");
    if (wasDone) paravent.addCloseButton(paravent.say(act.scope, words.alreadyDone, "notice", "status"));
    // A refusal or a notice that was on show when this act was made has been read, and may no longer be true.
    for (const said of document.querySelectorAll(":is([data-refusal], .notice)[data-transient]")) if (said.shownAt < act.madeAt) said.remove();
    // A field that serves one act is emptied, unless it already holds something for the next.
    for (const [field, sent] of (wasDone && act.first ? act.first : act).once) {
      if (!sent || held(field) !== sent) continue;
      // A redrawing that was asked for meanwhile would bring the old value back.
      const echoed = field.closest("[data-echoed]");
      if (echoed) paravent.askAgain(echoed);
      if (sent === true) field.checked = false;
      else field.value = "";
    }
    if (act.element.closest("[data-closes]") && !(wasDone && act.first)) act.element.closest("dialog")?.close();
    announce(act, "paravent:acted", Object.fromEntries(act.fields));
  }

  document.addEventListener("htmx:beforeRequest", ({ detail: { xhr, requestConfig: { act } } }) => {
    if (!act) return;
    underWay.add(act);
    xhr.addEventListener("abort", () => underWay.delete(act));
    paravent.whenEnded(xhr, () => {
      act.endedAt = performance.now();
      underWay.delete(act);
      if (!paravent.hasFailed(xhr)) return done(act, xhr);
      const unanswered = paravent.showFailure(act.scope, xhr);
      if (unanswered) offerRetry(unanswered, act);
      else if (xhr.status !== 401) announce(act, "paravent:refused");
    });
  });

  paravent.nameOfAct = nameOf;
})();
