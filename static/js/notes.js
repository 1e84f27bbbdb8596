// A player's private notes stay on the device until the server confirms them, and are sent at every chance.
(() => {
  const PAUSE_MS = 1000, RETRY_MS = 5000;
  const form = document.getElementById("notes-form");
  if (!form) return;
  const field = form.elements.notes, state = document.getElementById("notes-state"), problem = document.getElementById("notes-problem");
  const key = `seat ${form.action}`;
  // `seen` holds the versions that this text may replace: the one it started from, and those sent with no answer.
  let seen = [form.elements.seen.value], unsaved = false, stored = true, stuck = false, timer = 0, latest = "";

  // This is CRC-32, as on the server. Over plain HTTP a browser offers no hash of its own.
  function versionOf(text) {
    let crc = -1;
    for (const byte of new TextEncoder().encode(text)) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return String(~crc >>> 0);
  }

  function keep(token, delay) {
    [unsaved, latest] = [true, token];
    stored = paravent.drafts.write(key, { text: field.value, seen, token });
    if (state.textContent !== state.dataset.unsent) state.textContent = state.dataset.unsent;
    clearTimeout(timer);
    timer = setTimeout(send, delay);
  }

  const ask = (options) => fetch(form.action, { ...options, headers: { "HX-Request": "true", "X-CSRFToken": paravent.cookie("csrftoken") } })
    .then(async (answer) => ({ status: answer.status, body: await answer.text() }))
    .catch(() => ({}));

  async function send() {
    const token = paravent.newToken(), text = field.value, fields = new FormData();
    for (const pair of Object.entries({ notes: text, seen: seen.join(" "), token })) fields.append(...pair);
    seen = [...new Set([...seen, versionOf(text)])];
    keep(token, RETRY_MS);
    // `keepalive` lets it arrive after the page has been left.
    const { status, body } = await ask({ method: "POST", body: fields, keepalive: true });
    if (latest !== token) return;
    stuck = status !== 200;
    if (![200, 409, 422].includes(status)) return;
    clearTimeout(timer);
    if (stuck) {
      const alert = paravent.parse(body);
      if (!alert.isEqualNode(problem.firstChild)) problem.replaceChildren(alert);
    } else {
      [unsaved, seen, state.textContent] = [false, [versionOf(text)], state.dataset.saved];
      paravent.drafts.dropSaved(token);
      problem.replaceChildren();
    }
  }

  async function refresh() {
    const asked = (latest = paravent.newToken()), { status, body } = await ask({ cache: "no-store" });
    if (latest !== asked || status !== 200) return;
    const now = paravent.parse(body).dataset;
    seen = [now.seen];
    if (field.value !== now.notes) [field.value, state.textContent] = [now.notes, ""];
  }

  const sync = () => (unsaved ? send() : refresh());

  // Back shows a page as it was left, and the notes may have been written on a later one. They are locked until read.
  async function resume(isOld) {
    const draft = paravent.drafts.read(key);
    if (draft) [field.value, seen] = [draft.text, draft.seen];
    unsaved = Boolean(draft) || (unsaved && !stored);
    if (!unsaved) {
      clearTimeout(timer);
      state.textContent = "";
      problem.replaceChildren();
    }
    field.readOnly = isOld && !unsaved;
    if (isOld || unsaved) await sync();
    field.readOnly = false;
  }

  // This gives their text, then my lines from the first one that differs.
  function joined(mine, theirs) {
    const [myLines, theirLines] = [mine, theirs].map((text) => text.split("\n"));
    const parting = myLines.findIndex((line, place) => line !== theirLines[place]);
    return parting < 0 ? theirs : `${theirs}\n${myLines.slice(parting).join("\n")}`;
  }

  problem.addEventListener("click", ({ target: { dataset: { keep: choice } } }) => {
    if (!choice) return;
    const mine = field.value, { notes: theirs, seen: version } = problem.firstChild.dataset;
    [field.value, seen] = [{ mine, theirs, both: joined(mine, theirs) }[choice], [version]];
    problem.replaceChildren();
    send();
  });

  // A conflict is met in the background, so the tab that holds the notes says that it waits.
  const tab = form.closest("[role=tabpanel]").id;
  const markTab = () => (document.querySelector(`#tab-${tab} .dot`).hidden = !problem.firstChild || document.body.dataset.showing === tab);
  new MutationObserver(markTab).observe(problem, { childList: true });
  document.addEventListener("paravent:tab", markTab);

  field.addEventListener("input", () => keep("", PAUSE_MS));
  field.addEventListener("focus", () => unsaved || field.readOnly || refresh());
  field.addEventListener("blur", () => unsaved && !latest && send());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  document.addEventListener("live:connected", () => field.readOnly || sync());
  addEventListener("online", () => unsaved && send());
  for (const name of ["pagehide", "visibilitychange"]) addEventListener(name, () => unsaved && (stuck || !latest) && send());
  addEventListener("beforeunload", (event) => unsaved && (stuck || !navigator.onLine) && paravent.warn(event));
  addEventListener("pageshow", ({ persisted }) => persisted && resume(true));
  // Whatever a browser has put back in the field was written against notes that may have changed since.
  field.value = field.defaultValue;
  resume(paravent.cameByHistory());
})();
