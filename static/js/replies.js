// A reply typed on a request's card goes with whatever answers the request, and outlives the card if nothing sent it.
(() => {
  const region = document.querySelector("[data-region=requests]");
  const fieldOf = (card) => card?.querySelector(".reply textarea");
  const typedOn = new Set(), sending = new Set();
  let focused = null;

  function grow(field) {
    field.rows = Math.min(8, Math.max(field.value ? 2 : 1, field.value.split("\n").length));
    while (field.rows < 8 && field.scrollHeight > field.clientHeight + 1) field.rows++;
  }

  region.addEventListener("input", ({ target }) => {
    if (!target.matches("textarea")) return;
    typedOn.add(target.closest("[data-request]"));
    grow(target);
  });
  region.addEventListener("toggle", ({ target }) => target.open && fieldOf(target)?.focus(), true);

  // A reply whose card has gone can still be sent, as a message.
  function keep(card, field) {
    const form = document.importNode(document.getElementById("unsent-reply").content.firstElementChild, true);
    form.querySelector(".name").textContent = card.dataset.request;
    form.elements.text.value = field.value;
    form.setAttribute("hx-post", card.dataset.writeTo);
    for (const name of ["reset", "paravent:acted"]) form.addEventListener(name, () => form.remove());
    region.before(form);
    htmx.process(form);
    if (focused !== field) return;
    form.elements.text.focus();
    form.elements.text.setSelectionRange(field.selectionStart, field.selectionEnd);
  }

  function lookAfterReplies() {
    for (const card of typedOn) {
      const field = fieldOf(card);
      if (card.isConnected) grow(field);
      else if (!sending.has(card)) {
        typedOn.delete(card);
        if (field.value.trim()) keep(card, field);
      }
    }
  }
  document.addEventListener("live:requests", ({ detail }) => {
    focused = detail.focused;
    lookAfterReplies();
  });

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.verb === "get") return;
    const { parameters, elt: element } = detail, fromPanel = element.closest("#roll-form");
    const card = fromPanel ? region.querySelector(`[data-part="${parameters.request}"]`) : element.closest("[data-request]");
    if (!fieldOf(card)) return;
    if (fromPanel) Object.assign(parameters, { reply: fieldOf(card).value, private: card.querySelector("[name=private]").checked });
    if (fromPanel || parameters.reason) detail.carries = card;
  });

  // The card may go before the answer to the act that took its reply comes back.
  document.addEventListener("htmx:beforeRequest", ({ detail: { xhr, requestConfig: { carries: card } } }) => {
    if (!card) return;
    const sent = fieldOf(card).value;
    sending.add(card);
    xhr.addEventListener("loadend", () => {
      const delivered = xhr.status === 204 && !xhr.getResponseHeader("Paravent-Unanswered");
      if (delivered && fieldOf(card).value === sent) fieldOf(card).value = "";
      sending.delete(card);
      lookAfterReplies();
    });
  });

  // A note that turns into a private message takes its text along.
  let taken = "";
  const dialog = document.getElementById("dialog");
  dialog.addEventListener("click", ({ target }) => target.matches("[data-takes-text]") && (taken = target.form.elements.text.value));
  dialog.addEventListener("close", () => (taken = ""));
  dialog.addEventListener("htmx:afterSettle", () => {
    const field = dialog.querySelector("textarea");
    if (!taken || !field) return;
    field.value = [field.value, taken].filter(Boolean).join("\n");
    taken = "";
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // Enter sends a reply, as in any chat, and Shift+Enter starts a line.
  document.addEventListener("keydown", (event) => {
    const { target, key, shiftKey, ctrlKey, metaKey, isComposing } = event;
    if (key !== "Enter" || isComposing || shiftKey || ctrlKey || metaKey || !target.matches(".request .reply textarea")) return;
    event.preventDefault();
    target.form.querySelector("[type=submit]").click();
  });

  // The panel serves a request for one roll. A later one must not settle it unawares.
  document.addEventListener("paravent:acted", ({ target }) => {
    const form = target.closest("#roll-form");
    if (form && target.matches("[hx-post$='/roll/']")) form.elements.request.value = "";
  });

  addEventListener("beforeunload", (event) => {
    if ([...document.querySelectorAll(".reply textarea, .unsent textarea")].some(({ value }) => value.trim())) paravent.warn(event);
  });
})();
