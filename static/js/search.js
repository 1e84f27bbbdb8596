// The address follows what is typed, so that Back from a match returns to the same matches.
document.querySelector(".question input").addEventListener("htmx:beforeRequest", ({ target }) => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: target.value })}`);
});
