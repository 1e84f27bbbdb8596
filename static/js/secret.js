// Secret is one state of the GM screen. Every request says so, and a cookie keeps it until it is turned off.
(() => {
  const secret = document.querySelector("#secret input");
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (secret.checked) detail.parameters.secret = "on";
  });
  secret.addEventListener("change", () => {
    const query = secret.checked ? "?secret=on" : "", stream = document.querySelector("[data-stream]").dataset;
    document.body.classList.toggle("in-secret", secret.checked);
    document.cookie = `paravent_secret=${secret.checked ? "on" : ""}; path=${location.pathname}; max-age=31536000; samesite=lax`;
    // What was refused in one state may be allowed in the other.
    for (const refusal of document.querySelectorAll("[data-refusal][data-transient]")) refusal.remove();
    stream.stream = stream.stream.split("?")[0] + query;
    for (const name of ["live:moved", "paravent:secret"]) document.dispatchEvent(new Event(name));
    htmx.trigger("[name=command]", "paravent:refresh");
  });
})();
