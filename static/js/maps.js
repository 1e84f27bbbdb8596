// While "Draw rooms" is on, a drag makes a rectangle and clicks make a polygon. The server then asks for its name.
(() => {
  const NEAR_PX = 12;
  // It holds the outline under way, and where the pointer went down while it is down.
  let draft;

  function sheetOf({ target }) {
    const svg = target.closest?.(".map-sheet > svg");
    return svg?.closest(".map").querySelector("[data-draws]").checked && svg;
  }

  function cornerAt({ clientX, clientY }) {
    const { left, top, width, height } = draft.svg.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) => Math.round(Math.min(1, Math.max(0, share)) * 1e4) / 100);
  }

  function isNear([x, y], [otherX, otherY]) {
    const { width, height } = draft.svg.getBoundingClientRect();
    return Math.hypot((x - otherX) * width, (y - otherY) * height) / 100 < NEAR_PX;
  }

  const rectangle = ([x, y], [farX, farY]) => [[x, y], [farX, y], [farX, farY], [x, farY]];
  const isDragTo = (corner) => draft.pressed && !draft.corners.length && !isNear(draft.pressed, corner);
  const trace = (corners) => draft.line.setAttribute("points", [...corners, corners[0]].join(" "));

  function drop() {
    draft?.line.remove();
    draft = undefined;
  }

  function finish(corners) {
    const map = draft.svg.closest(".map");
    drop();
    htmx.ajax("GET", `${map.dataset.newRoom}?outline=${encodeURIComponent(corners.join(" "))}`, { source: map, target: "#dialog" });
  }

  document.addEventListener("pointerdown", (event) => {
    const svg = sheetOf(event);
    if (!svg || event.button || !event.isPrimary) return;
    event.preventDefault();
    if (draft?.svg !== svg) {
      drop();
      draft = { svg, corners: [], line: svg.appendChild(document.createElementNS(svg.namespaceURI, "polyline")) };
      draft.line.dataset.kept = "";
    }
    svg.setPointerCapture(event.pointerId);
    draft.pressed = cornerAt(event);
  });
  document.addEventListener("pointermove", (event) => {
    if (!draft || sheetOf(event) !== draft.svg) return;
    const corner = cornerAt(event);
    trace(isDragTo(corner) ? rectangle(draft.pressed, corner) : [...draft.corners, corner]);
  });
  document.addEventListener("pointerup", (event) => {
    if (!draft?.pressed || !event.isPrimary) return;
    const corner = cornerAt(event), { corners } = draft;
    if (isDragTo(corner)) return finish(rectangle(draft.pressed, corner));
    draft.pressed = undefined;
    const isAgain = corners.length && [corners[0], corners.at(-1)].some((other) => isNear(other, corner));
    if (isAgain && corners.length > 2) return finish(corners);
    if (!isAgain) corners.push(corner);
    trace(corners);
  });
  // A click that draws must never reveal the room under it.
  document.addEventListener("click", (event) => sheetOf(event) && event.stopPropagation(), true);
  document.addEventListener("pointercancel", drop);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && drop());
  document.addEventListener("change", ({ target }) => target.matches("[data-draws]") && drop());
  // A map needs its picture, which other pages keep folded away.
  document.addEventListener("change", ({ target }) => {
    if (target.matches('.page-editor [name="kind"]') && target.value === "map") target.form.querySelector("details").open = true;
  });
})();
