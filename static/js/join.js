// Back must not return to the invitation, so its place in the history is given to the seat's own page.
(() => {
  const form = document.getElementById("join");
  form.addEventListener("submit", () => history.replaceState(null, "", form.dataset.seat));
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
})();
