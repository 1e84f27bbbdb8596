// A picture is sent as soon as it is picked, dropped or pasted. Its field then holds the key that the server gave it.
(() => {
  const FIELD = "[data-picture-field]", PATIENCE_MS = 300_000;
  const keyOf = (field) => field.querySelector("[data-key]");
  // These hold the request that each field has under way, and the sending that each form holds back for it.
  const uploads = new WeakMap(), heldBack = new WeakMap();
  const busyIn = (within) => [...within.querySelectorAll(FIELD)].find((field) => uploads.has(field));

  function show(field) {
    const { value } = keyOf(field), image = field.querySelector("img");
    image.onerror = () => {
      image.hidden = true;
      if (keyOf(field).value) say(field, "", field.dataset.lost);
    };
    if (value) image.src = field.dataset.address.replace("KEY", encodeURIComponent(value));
    image.hidden = !value;
    field.querySelector("[data-remove]").hidden = !value && !uploads.has(field);
    field.classList.toggle("sending", uploads.has(field));
  }

  function say(field, status, problem) {
    field.querySelector("[role=status]").textContent = status;
    field.querySelector("[role=alert]")?.remove();
    if (!problem) return;
    const alert = paravent.element("p", problem, "alert");
    alert.setAttribute("role", "alert");
    field.append(alert);
    alert.scrollIntoView({ block: "nearest" });
  }

  function choose(field, key, status) {
    keyOf(field).value = key;
    keyOf(field).dispatchEvent(new Event("change", { bubbles: true }));
    show(field);
    say(field, status);
  }

  function giveUp(field) {
    uploads.get(field)?.abort();
    uploads.delete(field);
    heldBack.delete(keyOf(field).form);
  }

  function problemOf({ status, responseText }, words) {
    // The admin site answers with its login page.
    if (status === 401 || status === 200) return words.loggedOut;
    const refusal = new DOMParser().parseFromString(responseText, "text/html").querySelector("[data-refusal]");
    return refusal?.textContent ?? words.failed;
  }

  function send(field, file) {
    const words = field.dataset, { form } = keyOf(field), request = new XMLHttpRequest(), body = new FormData();
    if (file.size > Number(words.mostBytes)) return say(field, "", words.tooHeavy);
    giveUp(field);
    uploads.set(field, request);
    request.onload = request.onerror = request.ontimeout = () => {
      uploads.delete(field);
      if (request.getResponseHeader("Content-Type") !== "application/json") {
        heldBack.delete(form);
        show(field);
        return say(field, "", problemOf(request, words));
      }
      choose(field, JSON.parse(request.responseText).key, words.added);
      const save = heldBack.get(form);
      heldBack.delete(form);
      // A dialog may have been closed meanwhile.
      if (field.offsetParent) save?.();
    };
    request.open("POST", words.pictureField);
    request.timeout = PATIENCE_MS;
    request.setRequestHeader("X-CSRFToken", paravent.cookie("csrftoken"));
    // The server then answers with a 401, and not with the login page.
    request.setRequestHeader("HX-Request", "true");
    // A map is kept larger than other pictures.
    body.append("kind", form?.elements.kind?.value ?? "");
    body.append("file", file, "picture");
    request.send(body);
    show(field);
    say(field, words.sending);
  }

  // This finds the field nearest to where something was dropped or pasted.
  function fieldNear(target) {
    const modal = document.querySelector("dialog[open]");
    for (let around = modal && !modal.contains(target) ? modal : target; around; around = around.parentElement) {
      const field = around.matches?.(FIELD) ? around : [...around.querySelectorAll?.(FIELD) || []].find((each) => each.offsetParent);
      if (field || around === modal) return field;
    }
  }

  function highlight(field) {
    for (const each of document.querySelectorAll(FIELD)) each.classList.toggle("dropping", each === field);
  }

  document.addEventListener("change", ({ target }) => {
    const field = target.type === "file" && target.closest(FIELD), file = field && target.files[0];
    if (!file) return;
    send(field, file);
    target.value = ""; // The same file can then be chosen again.
  });
  document.addEventListener("click", ({ target }) => {
    // The arrival of a cancelled picture would bring back the draft that has just been dropped.
    target.closest("[data-cancel], [data-close]")?.closest("form")?.querySelectorAll(FIELD).forEach(giveUp);
    const field = target.closest("[data-remove]")?.closest(FIELD);
    if (!field) return;
    giveUp(field);
    choose(field, "", field.dataset.removed);
    field.querySelector("[type=file]").focus();
  });
  document.addEventListener("paste", (event) => {
    const { target, clipboardData: { files, types } } = event, field = files.length && fieldNear(target);
    // A word processor copies text along with a picture of that text.
    if (!field || (types.includes("text/plain") && target.matches?.("textarea, input:not([type=file])"))) return;
    event.preventDefault();
    send(field, files[0]);
  });
  for (const name of ["dragover", "drop"]) {
    document.addEventListener(name, (event) => {
      const { files, types } = event.dataTransfer, field = types.includes("Files") && fieldNear(event.target);
      if (!field) return;
      event.preventDefault();
      highlight(name === "dragover" && field);
      if (name === "drop" && files.length) send(field, files[0]);
    });
  }
  document.addEventListener("dragleave", () => highlight());

  // This listens on the window, to come before whatever else takes a form for sent.
  addEventListener("submit", (event) => {
    const { target: form, submitter } = event, field = busyIn(form);
    if (!field) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    heldBack.set(form, () => (submitter || form.querySelector("[type=submit]")).click());
    say(field, field.dataset.waiting);
    field.scrollIntoView({ block: "nearest" });
  }, true);

  addEventListener("beforeunload", (event) => busyIn(document) && paravent.warn(event));

  document.addEventListener("reset", ({ target: form }) => {
    for (const field of form.querySelectorAll(FIELD)) {
      giveUp(field);
      say(field, "");
      setTimeout(show, 0, field); // The values go back only after this event.
    }
  });

  const showAll = (within) => within.querySelectorAll(FIELD).forEach(show);
  for (const name of ["htmx:afterSwap", "paravent:restored"]) document.addEventListener(name, ({ target }) => showAll(target));
  showAll(document);
})();
