// The Play tab's form: its chances follow the table, and its words are kept with their roll until they are sent.
(() => {
  const [chances, form, words] = ["chances", "ask-form", "intent"].map((id) => document.getElementById(id));

  let timer = 0;
  function refreshChances() {
    clearTimeout(timer);
    timer = setTimeout(() => htmx.trigger("#chances", "paravent:refresh"), 100);
  }

  for (const name of chances.dataset.follows.split(" ")) document.addEventListener(`live:${name}`, refreshChances);
  for (const name of ["live:sheet", "live:requests"]) document.addEventListener(name, paravent.refreshDialog);

  // Words for the GM alone must not come back from a draft as words for all.
  const whisper = form.querySelector("#whisper input"), whisperKey = `whisper ${location.pathname}`;
  if (whisper) {
    whisper.checked = Boolean(paravent.drafts.read(whisperKey));
    const keep = () => (whisper.checked ? paravent.drafts.write(whisperKey, { private: true }) : paravent.drafts.drop(whisperKey));
    for (const name of ["input", "paravent:acted"]) form.addEventListener(name, keep);
  }

  // A banner that comes or goes must not move the buttons under someone who is tapping them.
  const STEADY_MS = 2500;
  let tapped = null, tappedAt = -Infinity;
  const tappedWithin = (span) => (performance.now() - tappedAt < span ? tapped : null);
  paravent.anchor = () => tappedWithin(STEADY_MS);
  document.addEventListener("pointerdown", ({ target }) => {
    tapped = target.closest("#chances > [id], [data-region=sheet]");
    tappedAt = performance.now();
  });

  // The pane shows what has just come, a scene or the result below it, unless the player is choosing a roll.
  // A thread keeps its reader's place instead, and ends with what they have just sent.
  const thread = document.getElementById("thread");
  const BUSY_MS = 10000, pane = chances.closest(".pane"), latest = document.getElementById("latest");
  const isFree = () => !thread && !tappedWithin(BUSY_MS) && !chances.querySelector("input:checked:not([value=action])");
  const hasScene = () => Boolean(paravent.regions.get("scene").firstElementChild);
  const showLatest = () => isFree() && hasScene() && latest.scrollIntoView({ block: "nearest" });
  const showScene = () => isFree() && pane.scrollTo(0, 0);
  // A new connection sends every part again, so only another scene or another entry counts.
  for (const [name, show] of [["scene", showScene], ["result", showLatest]]) {
    const region = paravent.regions.get(name), said = () => [...region.children].map(({ dataset }) => dataset.part) + region.querySelector("h2")?.textContent;
    let shown = said();
    region.addEventListener(`live:${name}`, () => shown !== (shown = said()) && region.firstElementChild && paravent.whenIdle(show));
  }

  // What the page chooses for its player goes by the server, so that it is never sent before the dock has named it.
  let wanted;
  function choose(fields) {
    wanted = fields;
    refreshChances();
  }
  chances.addEventListener("htmx:configRequest", ({ target, detail }) => target === chances && Object.assign(detail.parameters, (detail.wanted = wanted)));
  chances.addEventListener("htmx:afterSettle", ({ detail }) => detail.requestConfig.wanted === wanted && (wanted = null));
  chances.addEventListener("change", ({ target }) => {
    wanted = null;
    paravent.clearAlerts(form);
    // What was meant for a foe is not meant for a friend.
    if (target.id === "aim") for (const effect of chances.querySelectorAll("[name=effect]")) effect.checked = false;
  }, true);

  function unchoose() {
    wanted = null;
    for (const choice of chances.querySelectorAll("input")) choice.checked = false;
    for (const list of chances.querySelectorAll("select")) list.value = "";
    htmx.trigger(chances, "paravent:refresh");
    keepWords();
  }

  form.addEventListener("paravent:refused", () => chances.querySelector("[data-missing]")?.scrollIntoView({ block: "nearest" }));
  form.addEventListener("click", ({ target }) => {
    if (target.id !== "unchoose") return;
    unchoose();
    paravent.clearAlerts(form);
    words.focus();
  });

  function grow() {
    words.style.height = "";
    if (words.value) words.style.height = `${words.scrollHeight + 2}px`;
  }
  // Unsent words wait on the device, since a phone may drop the page at any time.
  const draftKey = `seat ${location.pathname}ask/`;
  function keepWords() {
    const { reason: text, ...roll } = Object.fromEntries(new FormData(form));
    if (text) paravent.drafts.write(draftKey, { text, roll: { ...roll, ...wanted } });
    else paravent.drafts.drop(draftKey);
    grow();
  }
  const draft = paravent.drafts.read(draftKey);
  words.value ||= draft?.text ?? "";
  if (draft) choose(draft.roll);
  if (words.offsetParent) grow();
  words.addEventListener("input", keepWords);
  chances.addEventListener("change", keepWords);

  document.addEventListener("paravent:acted", ({ target }) => {
    if (!target.closest("#ask-form")) return;
    tapped = null;
    // A roll is asked for once: the next words must not ask for it again, nor spend its Quintessence.
    unchoose();
    if (thread) thread.scrollIntoView({ block: "end" });
    else pane.scrollTo(0, 0);
  });

  Object.assign(paravent, { choose, unchoose, tappedWithin });
})();
