// A picture that is pasted where no field takes one is meant for the TV. It is shown to the GM first, with Enter at hand.
document.addEventListener("paste", async (event) => {
  const { target, clipboardData: { files, types } } = event, opener = document.getElementById("choose-for-tv");
  const isText = types.includes("text/plain") && target.matches?.("textarea, input");
  if (event.defaultPrevented || isText || !files[0]?.type.startsWith("image/") || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  const pasted = new DataTransfer();
  pasted.items.add(files[0]);
  await htmx.ajax("GET", opener.getAttribute("hx-get"), { source: opener, target: "#dialog" }).catch(() => {});
  const input = document.getElementById("tv-picture");
  if (!input) return;
  input.files = pasted.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});
