// Elements are brought up to date in place, so that focus, typed text and open folds survive an update.
(() => {
  const alike = (a, b) => a.nodeName === b.nodeName && (a.id || "") === (b.id || "");
  const isTransient = (node) => node.nodeType === Node.ELEMENT_NODE && node.matches("[data-transient], [data-kept]");

  function copyAttributes(old, fresh) {
    // What the reader has set on a control or a fold is theirs, until the server changes `data-state`.
    const reset = old.dataset.state !== fresh.dataset.state;
    // Such a form asks the server again at every choice, so the answer is never behind the reader.
    const echoes = old.matches("[data-echoed] :is([type=radio], [type=checkbox])");
    // A radio button that changed its name while checked would uncheck the one chosen in its new group.
    if (echoes) old.checked = false;
    const theirs = (name) => !reset && old.type !== "hidden" && (name === "open" || name === "checked");
    for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name) && !theirs(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value && !theirs(name)) old.setAttribute(name, value);
    }
    if (reset && old.matches("input")) Object.assign(old, { value: fresh.value, checked: fresh.checked });
    if (echoes) old.checked = fresh.checked;
  }

  function morph(old, fresh) {
    if (old.nodeType !== Node.ELEMENT_NODE) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
      return;
    }
    const chosen = fresh.value;
    copyAttributes(old, fresh);
    const wanted = [];
    const unused = new Set([...old.childNodes].filter((node) => !isTransient(node)));
    for (const child of [...fresh.childNodes]) {
      const twin = [...unused].find((node) => alike(node, child));
      if (twin) {
        unused.delete(twin);
        morph(twin, child);
      }
      wanted.push(twin || child);
    }
    arrange(old, wanted);
    if (old.matches("[data-echoed] select")) old.value = chosen;
  }

  // This makes `wanted` the children of `parent`, never moving the one that holds the focus.
  function arrange(parent, wanted) {
    const kept = new Set(wanted);
    for (const node of [...parent.childNodes]) if (!kept.has(node) && !isTransient(node)) node.remove();
    let cursor = parent.firstChild;
    for (const node of wanted) {
      while (cursor && cursor !== node && isTransient(cursor)) cursor = cursor.nextSibling;
      if (node === cursor || (node.parentNode === parent && node.contains(document.activeElement))) cursor = node.nextSibling;
      else parent.insertBefore(node, cursor);
    }
  }

  function parse(html) {
    const template = document.createElement("template");
    template.innerHTML = html;
    return template.content.firstElementChild;
  }

  // A page may define `paravent.anchor`, which gives the element that a change must not move on the screen.
  // While it gives none, no layout is read.
  function steadily(change) {
    const anchor = paravent.anchor?.(), top = anchor?.getBoundingClientRect().top;
    change();
    if (anchor?.isConnected) (anchor.closest(".pane") || window).scrollBy(0, anchor.getBoundingClientRect().top - top);
  }

  htmx.defineExtension("morph", {
    isInlineSwap: (style) => style === "morph",
    handleSwap(style, target, fragment) {
      if (style !== "morph") return false;
      steadily(() => morph(target, fragment.firstElementChild || fragment));
      return [target];
    },
  });
  Object.assign(paravent, { morph, arrange, parse, steadily });
})();
