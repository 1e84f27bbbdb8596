// The command box recalls and completes lines, and sends them one after the other.
(() => {
  const KEPT = 50, SELECT_MS = 80;
  const form = document.getElementById("command"), box = form.elements.command;
  const storageKey = `paravent-commands:${form.dataset.address}`;
  const history = JSON.parse(localStorage.getItem(storageKey) || "[]");
  const waiting = [];
  let recalled = history.length, draft = "", untouched = false;

  const reading = () => document.getElementById("command-reading");
  const firstCompletion = (element) => element.querySelector("[data-completion]")?.dataset.completion;
  const showSyntax = () => document.getElementById("command-help").click();
  function write(text) {
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // This gives "acted", "refused", or nothing if no answer came.
  let outcome = null;
  for (const name of ["acted", "refused"]) form.addEventListener(`paravent:${name}`, ({ target }) => target === form && (outcome = name));
  async function send({ line, shown }) {
    outcome = null;
    form.dataset.act = line;
    const values = shown ? { command: line, shown } : { command: line };
    await htmx.ajax("POST", form.dataset.address, { source: form, swap: "none", values }).catch(() => {});
    // The request's own listeners run just after its promise is settled.
    await new Promise((resolve) => setTimeout(resolve));
    return outcome;
  }

  function readAfresh() {
    delete reading().dataset.line;
    delete reading().dataset.shown;
    reading().replaceChildren();
    htmx.trigger(box, "paravent:refresh");
  }

  async function sendWaiting() {
    while (waiting.length && (await send(waiting[0])) === "acted") waiting.shift();
    // Lines typed behind one that failed may depend on it: they are not sent, and stay in the history.
    const [failed, ...behind] = waiting.splice(0), boxIsFree = untouched;
    untouched = false;
    if (boxIsFree) {
      box.value = failed?.line ?? "";
      box.setSelectionRange(box.value.length, box.value.length);
      if (failed) [recalled, draft] = [failed.place, ""];
    }
    if (outcome === "refused" || (boxIsFree && reading().dataset.line !== box.value)) readAfresh();
    if (failed) nameInAlert(boxIsFree ? null : failed, behind);
  }

  // `overwritten` is the line that failed, if the box already holds the next one.
  function nameInAlert(overwritten, unsent) {
    const alert = form.querySelector(".alert[data-transient]"), { element } = paravent;
    if (overwritten) alert?.prepend(element("code", overwritten.line), " ");
    if (unsent.length) alert?.append(element("b", document.body.dataset.notSent, "not-sent"), ...unsent.map(({ line }) => element("samp", line)));
    if (alert && (overwritten || unsent.length)) keepUntilClosed(alert);
    form.classList.toggle("unseen-alert", !form.matches(":focus-within"));
  }

  // A GM who is typing the next line has not read it, so it outlasts that line's answer.
  function keepUntilClosed(alert) {
    for (const older of form.querySelectorAll(".alert:not([data-transient])")) older.remove();
    if (alert.lostAct) return;
    delete alert.dataset.transient;
    paravent.addCloseButton(alert);
  }

  form.addEventListener("click", ({ target }) => target.matches("[data-dismiss]") && box.focus());
  // A line that was sent again from its alert leaves the box, as it would after Enter.
  form.addEventListener("paravent:acted", ({ detail }) => !waiting.length && detail.command === box.value && write(""));

  // Where the journal is below the rest, its newest entry shows under the empty box.
  const isStacked = matchMedia("(max-width: 1100px)"), result = document.getElementById("command-result");
  function showResult() {
    const entry = isStacked.matches && form.matches(":focus-within") && paravent.regions.get("journal").querySelector("[data-entry]");
    result.replaceChildren(...(entry ? [entry.querySelector(".told").cloneNode(true)] : []));
    result.className = entry ? entry.className : "";
  }
  document.addEventListener("live:journal", showResult);

  form.addEventListener("focusin", () => {
    form.classList.remove("unseen-alert");
    showResult();
  });

  // A line that is not yet answered gets selected, so that the next line replaces it instead of running on from it.
  // That waits for a key or a slow answer: drawing it would take the processor from a server on the same machine.
  let selecting = 0;
  function selectSent() {
    if (selecting && untouched && document.activeElement === box) box.select();
    clearTimeout(selecting);
    selecting = 0;
  }
  for (const name of ["keydown", "beforeinput"]) box.addEventListener(name, selectSent);

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const line = box.value;
    if (!line.trim() || untouched) return;
    untouched = true;
    if (history.at(-1) !== line) history.push(line);
    recalled = history.length;
    // This is the fingerprint of what the GM read. The server refuses the line if it has come to mean something else.
    const shown = reading().dataset.line === line && reading().dataset.shown;
    if (waiting.push({ line, shown, place: recalled - 1 }) === 1) sendWaiting();
    selecting = setTimeout(selectSent, SELECT_MS);
    localStorage.setItem(storageKey, JSON.stringify(history.slice(-KEPT)));
  });

  // A fight played from the box needs its order in sight, so the reading opens below it.
  function clearTheOrder() {
    const beats = document.querySelector(".beats")?.getBoundingClientRect(), field = box.getBoundingClientRect();
    const gap = beats && beats.bottom < innerHeight / 2 ? Math.max(0, beats.bottom - field.bottom) : 0;
    form.querySelector(".command-drop").style.marginTop = `${gap}px`;
  }

  document.addEventListener("live:order", clearTheOrder);
  box.addEventListener("input", () => {
    clearTheOrder();
    untouched = false;
    // A refusal that has only just come has not been read.
    if (!waiting.length) paravent.clearAlerts(form);
    if (box.value.trim() !== "?") return;
    box.value = "";
    showSyntax();
  });

  // This serves a Tab that comes before the suggestions do. What is typed meanwhile is kept.
  async function completeLate(start) {
    const answer = await fetch(`${box.getAttribute("hx-get")}?${new URLSearchParams({ command: start })}`).catch(() => null);
    const completion = answer?.ok && firstCompletion(paravent.parse(await answer.text()));
    if (!completion || untouched || !box.value.startsWith(start)) return;
    const rest = box.value.slice(start.length);
    write((/^[\s+,]/.test(rest) ? completion.trimEnd() : completion) + rest);
  }

  box.addEventListener("htmx:confirm", (event) => (untouched || !box.value) && event.preventDefault());

  box.addEventListener("keydown", (event) => {
    const completes = event.key === "Tab" && !event.shiftKey && box.value, completion = firstCompletion(form);
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Escape") box.blur();
    else if (completes && reading().dataset.line !== box.value) completeLate(box.value);
    else if (completes && completion && completion !== box.value) write(completion);
    else if (step && recalled + step >= 0 && recalled + step <= history.length) {
      if (recalled === history.length) draft = box.value;
      write(history[(recalled += step)] ?? draft);
    } else return;
    event.preventDefault();
  });

  // Safari gives a link no focus, so the matches would close before the click reached one.
  form.addEventListener("mousedown", (event) => event.target.closest(".matches") && event.preventDefault());

  form.addEventListener("pointerdown", (event) => {
    const completion = event.target.closest("[data-completion]")?.dataset.completion;
    if (!completion) return;
    event.preventDefault();
    write(completion);
  });

  // A click on a line of code in a scene's text copies it to the box, which shows what Enter would do.
  document.addEventListener("click", ({ target }) => {
    const line = target.closest(".scene-text :not(pre) > code");
    if (!line) return;
    box.focus();
    write(line.textContent);
  });

  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    if (typing || event.ctrlKey || event.metaKey || !["/", "?"].includes(event.key) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (event.key === "?") showSyntax();
    else box.focus();
  });
})();
