// Follows the campaign by Server-Sent Events. Each connection starts with the whole present state.
(() => {
  const address = document.querySelector("[data-stream]")?.dataset.stream;
  if (!address) return;
  const SILENCE_MS = 40000;
  const banner = document.getElementById("offline");
  let source = null, timer = 0, failures = 0;

  function update(name, parts) {
    const region = document.querySelector(`[data-region="${name}"]`);
    if (!region) return;
    const present = new Map([...region.children].map((child) => [child.dataset.part, child]));
    const touched = [];
    const wanted = parts.map(([key, html]) => {
      const old = present.get(key);
      if (html === undefined) return old;
      const fresh = paravent.parse(html);
      if (old) paravent.morph(old, fresh);
      else if ("entry" in fresh.dataset) fresh.classList.add("fresh");
      touched.push(old || fresh);
      return old || fresh;
    });
    paravent.arrange(region, wanted.filter(Boolean));
    touched.forEach((part) => htmx.process(part));
    region.dispatchEvent(new Event(`live:${name}`, { bubbles: true }));
  }

  function disconnect() {
    clearTimeout(timer);
    source?.close();
    source = null;
  }

  function connectIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(connect, delay);
  }

  function heard() {
    failures = 0;
    banner.hidden = true;
    document.body.dataset.connected = "";
    connectIn(SILENCE_MS);
  }

  function lost() {
    disconnect();
    banner.hidden = false;
    delete document.body.dataset.connected;
    connectIn(Math.min(3000, 250 * 2 ** failures++));
  }

  function connect() {
    disconnect();
    // Browsers allow six connections to a host, so a hidden tab gives its own back.
    if (document.hidden) return;
    source = new EventSource(address);
    source.onerror = lost;
    source.onmessage = ({ data }) => {
      heard();
      for (const [name, parts] of Object.entries(JSON.parse(data))) update(name, parts);
    };
    source.addEventListener("beat", heard);
    source.addEventListener("dismissed", () => {
      disconnect();
      location.reload();
    });
    source.addEventListener("poll", () => {
      disconnect();
      connectIn(1000);
    });
    connectIn(SILENCE_MS);
  }

  document.addEventListener("visibilitychange", connect);
  document.addEventListener("paravent:acted", () => source || connect());
  addEventListener("online", connect);
  addEventListener("offline", lost);
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  connect();
})();
