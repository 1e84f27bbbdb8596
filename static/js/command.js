// The command box: keys, history, completion, and sending lines one after the other.
(() => {
  const KEPT = 50;
  const form = document.getElementById("command"), box = form.elements.command;
  const storageKey = `paravent-commands:${form.dataset.address}`;
  const history = JSON.parse(localStorage.getItem(storageKey) || "[]");
  let recalled = history.length, draft = "", sending = Promise.resolve(), untouched = false;

  const showSyntax = () => document.getElementById("command-help").click();
  function write(text) {
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  async function send(line) {
    let done = false;
    const note = () => (done = true);
    form.addEventListener("paravent:acted", note);
    await htmx.ajax("POST", form.dataset.address, { source: form, swap: "none", values: { command: line } }).catch(() => {});
    // The request's own listeners run just after its promise is settled.
    await new Promise((resolve) => setTimeout(resolve));
    form.removeEventListener("paravent:acted", note);
    // A refused line stays in the box. One that was done goes, but not what has been typed after it.
    if (done && box.value.startsWith(line) && (untouched || box.value !== line)) box.value = box.value.slice(line.length);
    if (!box.value) document.getElementById("command-reading").replaceChildren();
    untouched = false;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const line = box.value;
    if (!line.trim() || untouched) return;
    untouched = true;
    if (history.at(-1) !== line) history.push(line);
    recalled = history.length;
    localStorage.setItem(storageKey, JSON.stringify(history.slice(-KEPT)));
    sending = sending.then(() => send(line));
  });

  box.addEventListener("input", () => {
    untouched = false;
    paravent.clearAlerts(form);
    if (box.value.trim() !== "?") return;
    box.value = "";
    showSyntax();
  });

  box.addEventListener("htmx:confirm", (event) => (untouched || !box.value) && event.preventDefault());

  box.addEventListener("keydown", (event) => {
    const completion = box.value && form.querySelector("[data-completion]")?.dataset.completion;
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Escape") box.blur();
    else if (event.key === "Tab" && !event.shiftKey && completion && completion !== box.value) write(completion);
    else if (step && recalled + step >= 0 && recalled + step <= history.length) {
      if (recalled === history.length) draft = box.value;
      write(history[(recalled += step)] ?? draft);
    } else return;
    event.preventDefault();
  });

  form.addEventListener("pointerdown", (event) => {
    const completion = event.target.closest("[data-completion]")?.dataset.completion;
    if (!completion) return;
    event.preventDefault();
    write(completion);
  });

  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    if (typing || event.ctrlKey || event.metaKey || !["/", "?"].includes(event.key) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (event.key === "?") showSyntax();
    else box.focus();
  });
})();
