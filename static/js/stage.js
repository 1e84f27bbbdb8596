// The shared screen: every box is made to fit, since nobody scrolls a television.
(() => {
  const SMALLEST = 0.3, STEP = 0.94, MOST_LINES = 4, CORNER_MS = 6000;

  // A long entry drops its arithmetic, which is for the journal, where there is room for it.
  function shorten(told) {
    const isLong = told.matches(".told") && (told.querySelectorAll("p:not(details p)").length > MOST_LINES || told.querySelector(".ranked"));
    if (!isLong) return;
    told.classList.add("long");
    for (const verdict of told.querySelectorAll(".verdict")) verdict.replaceChildren(verdict.lastElementChild);
  }
  for (const name of ["result", "caption"]) paravent.follow(name, (parts) => parts.forEach(shorten));

  // Boxes are sized in `em`, and the middle one takes the room that the others leave.
  function fit() {
    const boxes = [...document.querySelectorAll("[data-fit]")];
    const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
    for (const box of boxes) box.style.fontSize = "";
    for (const box of boxes.sort((a, b) => a.parentElement.matches(".boards") - b.parentElement.matches(".boards"))) {
      for (let size = STEP; overflows(box) && size > SMALLEST; size *= STEP) box.style.fontSize = `${size}em`;
    }
  }

  // A small picture is enlarged too, and its light ground must not spread beyond it.
  paravent.follow("stage", ([part]) => {
    const picture = part?.querySelector("img");
    picture?.style.setProperty("--ratio", picture.getAttribute("width") / picture.getAttribute("height"));
  });

  // While a picture is shown, a new roll takes a corner of it for a moment.
  const latest = document.getElementById("latest");
  let leaving;
  function takeCorner() {
    latest.classList.add("passing");
    clearTimeout(leaving);
    leaving = setTimeout(() => latest.classList.remove("passing"), CORNER_MS);
  }

  // The dice fall when their roll has just been made, and not when it comes back into view.
  document.addEventListener("live:journal", ({ detail }) => {
    const told = paravent.regions.get("result").firstElementChild;
    if (!detail.touched.some((entry) => entry.matches(".fresh") && entry.dataset.part === told?.dataset.part)) return;
    if (told.matches(".told")) takeCorner();
    const dice = told.querySelectorAll(".die:not(details *)");
    dice.forEach((die, place) => {
      die.style.setProperty("--place", place / dice.length);
      die.classList.add("falling");
    });
  });

  new MutationObserver(fit).observe(document.querySelector(".stage"), { childList: true, characterData: true, subtree: true });
  // A picture's size is known once it has loaded. That event does not bubble.
  document.addEventListener("load", fit, true);
  addEventListener("resize", fit);
  fit();
})();
