// A double click, a double tap or a key that is held down is one press.
(() => {
  // iOS gives every tap a `detail` of 1, so taps are counted here: a finger that comes back soon to the same spot.
  const DOUBLE_TAP_MS = 500, FINGER_PX = 40;
  let lifted, tappedAgain;
  document.addEventListener("pointerup", (event) => (lifted = event), true);
  document.addEventListener("pointerdown", ({ pointerType, timeStamp, x, y }) => {
    tappedAgain = pointerType !== "mouse" && timeStamp - lifted?.timeStamp < DOUBLE_TAP_MS && Math.hypot(x - lifted.x, y - lifted.y) < FINGER_PX;
  }, true);
  // A key, or a script, clicks with a `detail` of 0.
  const isSecondClick = ({ detail }) => detail > (tappedAgain ? 0 : 1);

  // The server often answers between the two halves of a double click, and the second would then be a new act, even
  // on another button that has slid into the same place. A quick tap beside the first is meant, and counts.
  const acts = (button) => button?.closest("[hx-post]") || button?.form?.matches("[hx-post]");
  let pressed;
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button"), { clientX: x, clientY: y, timeStamp } = event;
    const name = acts(button) && paravent.nameOfAct(button) + button.form?.id, { left, right, top, bottom } = pressed?.box || {};
    const isOnIt = x >= left - 1 && x <= right && y >= top - 1 && y <= bottom;
    // A browser that sees another element under the pointer may count the second click as a first.
    const hasSlid = isOnIt && event.detail && pressed.name && pressed.name !== name && timeStamp - pressed.timeStamp < DOUBLE_TAP_MS;
    if (!hasSlid && !(isOnIt && isSecondClick(event))) pressed = button && { box: button.getBoundingClientRect(), name, timeStamp };
    else if (name && !("repeats" in button.dataset)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);

  document.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && !event.target.matches("textarea, [data-repeats]")) event.preventDefault();
  }, true);

  Object.assign(paravent, { isSecondClick });
})();
