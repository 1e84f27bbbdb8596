// The page that imports notes: it sends what is dropped or chosen, and keeps the preview's choices light.
(() => {
  const form = document.getElementById("vault-drop");
  if (!form) return;
  const WANTED = /\.(md|markdown|png|jpe?g|gif|webp|avif|bmp|svg|tiff?|heic)$/i;
  const isHidden = (path) => /(^|\/)\.[^/]*\//.test(path);
  const sending = document.getElementById("vault-sending");

  // A form sends neither paths nor thousands of files, so all go as one, with a list that says where each ends.
  function send(found) {
    const isZip = found.length === 1 && /\.zip$/i.test(found[0].path);
    const kept = isZip ? found : found.filter(({ path }) => WANTED.test(path) && !isHidden(path));
    const whole = new File(kept.map(({ file }) => file), isZip ? "vault.zip" : "vault");
    if (whole.size > Number(form.dataset.mostBytes)) {
      Object.assign(document.getElementById("vault-refusal"), { hidden: false, textContent: form.dataset.tooLarge });
      return form.reset();
    }
    const carrier = new DataTransfer();
    carrier.items.add(whole);
    form.elements.files.files = carrier.files;
    form.elements.listing.value = isZip ? "" : JSON.stringify(kept.map(({ path, file }) => [path, file.size]));
    sending.hidden = false;
    form.submit();
  }

  async function filesUnder(entry) {
    const path = entry.fullPath.slice(1);
    if (entry.isFile) return [{ path, file: await new Promise((resolve, reject) => entry.file(resolve, reject)) }];
    const reader = entry.createReader();
    const found = [];
    // A folder is listed in batches, and the last one is empty.
    while (!isHidden(`${path}/`)) {
      const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (!batch.length) break;
      found.push(...(await Promise.all(batch.map(filesUnder))));
    }
    return found.flat();
  }

  form.addEventListener("change", ({ target }) => {
    if (target.files.length) send([...target.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("dropping");
  });
  addEventListener("dragleave", () => form.classList.remove("dropping"));
  addEventListener("drop", async (event) => {
    event.preventDefault();
    form.classList.remove("dropping");
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      const file = item.getAsFile();
      return entry?.isDirectory ? filesUnder(entry) : [{ path: file.name, file }];
    });
    if (dropped.length) send((await Promise.all(dropped)).flat());
  });
  addEventListener("pageshow", () => {
    sending.hidden = true;
    form.reset();
  });
})();

(() => {
  const form = document.getElementById("vault-preview");
  if (!form) return;
  const again = document.getElementById("vault-again");

  // A vault may have thousands of notes, so a note gets its list of kinds only when its folder is open.
  function offerKinds(folder) {
    const kinds = [...folder.querySelectorAll(".whole option")].slice(1);
    for (const select of folder.querySelectorAll("select[data-name]:not([data-filled])")) {
      const { value } = select;
      select.append(...kinds.filter((kind) => kind.value !== value).map((kind) => new Option(kind.text, kind.value)));
      select.dataset.filled = "";
    }
  }
  form.querySelectorAll("details[open]").forEach(offerKinds);
  form.addEventListener("toggle", ({ target }) => offerKinds(target), true);

  function count() {
    const counts = document.getElementById("vault-counts");
    const { wording, created, updated } = counts.dataset;
    const [renamed, replaced] = ["[data-note]", "[name=replace]"].map((box) => form.querySelectorAll(`${box}:checked`).length);
    counts.textContent = wording.replace("{created}", created - renamed).replace("{updated}", Number(updated) + renamed + replaced);
  }
  addEventListener("pageshow", count);
  form.addEventListener("change", count);

  // Only a note that the GM has changed is sent, so that the others follow their folder.
  form.addEventListener("change", ({ target }) => {
    if (!target.matches("select")) return;
    target.name ||= target.dataset.name;
    again.hidden = false;
    document.getElementById("vault-confirm").hidden = true;
  });
  form.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-split]")) return;
    const select = target.closest("li").querySelector("select");
    Object.assign(select, { name: select.dataset.name, value: "split" });
    again.click();
  });
})();
