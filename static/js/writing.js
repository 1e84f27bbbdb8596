// In a Markdown field, typing [[ offers the campaign's names, and a picture can be put where the caret is.
(() => {
  const address = document.currentScript.dataset.address, TYPING = /(!?)\[\[([^[\]|#\n]{0,80})$/;
  const list = Object.assign(paravent.element("ul", "", "card link-names"), { id: "link-names" });
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", document.currentScript.dataset.label);
  let field, question;

  const typedIn = (area) => TYPING.exec(area.value.slice(0, area.selectionStart).slice(-90));
  const chosen = () => list.querySelector("[aria-selected=true]");

  function close() {
    question = null;
    list.remove();
    for (const name of ["aria-activedescendant", "aria-controls"]) field?.removeAttribute(name);
  }

  function choose(option) {
    for (const each of list.children) each.setAttribute("aria-selected", each === option);
    field.setAttribute("aria-activedescendant", option.id);
  }

  // A field does not tell where its caret is drawn, so a copy of its text is laid out to find that.
  function caretOf(area) {
    const style = getComputedStyle(area), box = area.getBoundingClientRect();
    const copy = paravent.element("div", area.value.slice(0, area.selectionStart)), mark = paravent.element("span", "|");
    for (const name of ["fontFamily", "fontSize", "lineHeight", "padding"]) copy.style[name] = style[name];
    Object.assign(copy.style, { position: "fixed", visibility: "hidden", whiteSpace: "pre-wrap", width: `${area.clientWidth}px` });
    copy.append(mark);
    document.body.append(copy);
    const top = box.top + mark.offsetTop - area.scrollTop, caret = { left: box.left + mark.offsetLeft, top, bottom: top + mark.offsetHeight };
    copy.remove();
    return caret;
  }

  function show(names) {
    list.replaceChildren(...names.map(({ title, link }, place) => {
      const option = Object.assign(paravent.element("li", title), { id: `link-name-${place}` });
      option.dataset.link = link;
      option.setAttribute("role", "option");
      return option;
    }));
    field.after(list);
    field.setAttribute("aria-controls", list.id);
    choose(list.firstElementChild);
    const { left, top, bottom } = caretOf(field), fitsBelow = bottom + list.offsetHeight < innerHeight;
    list.style.left = `${Math.max(0, Math.min(left, innerWidth - list.offsetWidth - 8))}px`;
    list.style.top = `${fitsBelow ? bottom + 4 : Math.max(0, top - list.offsetHeight)}px`;
  }

  function insert(area, words, start = area.selectionStart, end = area.selectionEnd) {
    area.focus();
    area.setRangeText(words, start, end, "end");
    area.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function accept(option) {
    const typed = typedIn(field), caret = field.selectionStart;
    if (typed) insert(field, option.dataset.link, caret - typed[2].length - 2, caret + (field.value.startsWith("]]", caret) ? 2 : 0));
    close();
  }

  document.addEventListener("input", async ({ target }) => {
    if (!target.matches("textarea[data-markdown]")) return;
    const typed = typedIn(target);
    if (!typed) return close();
    field = target;
    const asked = (question = `${address}?q=${encodeURIComponent(typed[2])}${typed[1] && "&pictures"}`);
    const { names } = await fetch(asked).then((answer) => answer.json()).catch(() => ({ names: [] }));
    if (asked === question) (names.length ? show : close)(names);
  });

  document.addEventListener("keydown", (event) => {
    if (event.target !== field || !list.isConnected || event.isComposing) return;
    const keys = {
      ArrowDown: () => choose(chosen().nextElementSibling ?? list.firstElementChild),
      ArrowUp: () => choose(chosen().previousElementSibling ?? list.lastElementChild),
      Enter: () => accept(chosen()),
      Tab: () => accept(chosen()),
      Escape: close,
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    keys[event.key]();
  }, true);
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => target.dataset.link && accept(target));
  document.addEventListener("focusout", ({ target }) => target === field && close());

  async function post(url, values) {
    const body = new FormData(), headers = { "X-CSRFToken": paravent.cookie("csrftoken"), "HX-Request": "true" };
    for (const pair of Object.entries(values)) body.append(...pair);
    const answer = await fetch(url, { method: "POST", body, headers });
    if (answer.status !== 200) throw { status: answer.status, responseText: await answer.text() };
    return answer.json();
  }

  document.addEventListener("change", async ({ target }) => {
    if (!target.dataset.attach || !target.files.length) return;
    const [file] = target.files, { form } = target;
    target.value = ""; // The same file can then be chosen again.
    try {
      const { key } = await post(target.dataset.upload, { file });
      const { link } = await post(target.dataset.attach, { picture: key, name: file.name });
      insert(form.querySelector("[data-markdown]"), link);
    } catch ({ status = 0, responseText = "" }) {
      paravent.showFailure(form, { status, responseText });
    }
  });
})();
