// A live page follows the campaign by Server-Sent Events. Each connection starts with the whole present state.
(() => {
  const place = document.querySelector("[data-stream]")?.dataset;
  if (!place) return;
  const SILENCE_MS = 40000;
  const banner = document.getElementById("offline");
  const page = Math.random().toString(36).slice(2), usualBanner = banner.textContent;
  const address = () => `${place.stream}${place.stream.includes("?") ? "&" : "?"}page=${page}`;
  let source = null, timer = 0, failures = 0, polling = false;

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
    connectIn(SILENCE_MS);
    if ("connected" in document.body.dataset) return;
    failures = 0;
    banner.hidden = true;
    document.body.dataset.connected = "";
  }

  // An EventSource does not say why it was turned away.
  async function askWhy() {
    const stop = new AbortController();
    const options = { signal: stop.signal, headers: { Accept: "text/event-stream" } };
    const response = await fetch(address(), options).catch(() => null);
    if (response?.status === 401 || response?.status === 404) paravent.reload();
    banner.textContent = response?.status === 429 ? await response.text() : usualBanner;
    stop.abort();
  }

  function lost() {
    if (source?.readyState === EventSource.CLOSED && navigator.onLine) askWhy();
    disconnect();
    banner.hidden = false;
    delete document.body.dataset.connected;
    connectIn(Math.min(3000, 250 * 2 ** failures++));
  }

  function connect() {
    disconnect();
    // Browsers allow six connections to a host, so a hidden tab gives its own back.
    if (document.hidden) return;
    source = new EventSource(address());
    source.onerror = lost;
    source.onmessage = ({ data }) => {
      heard();
      paravent.steadily(() => paravent.updateRegions(JSON.parse(data)));
    };
    // Where the server cannot stream it is asked again every second, which is no reconnection.
    const isNew = !polling;
    polling = false;
    source.addEventListener("message", () => isNew && document.dispatchEvent(new Event("live:connected")), { once: true });
    source.addEventListener("beat", heard);
    source.addEventListener("dismissed", () => {
      disconnect();
      paravent.reload();
    });
    source.addEventListener("poll", () => {
      disconnect();
      polling = true;
      connectIn(1000);
    });
    connectIn(SILENCE_MS);
  }

  for (const name of ["visibilitychange", "live:moved"]) document.addEventListener(name, connect);
  document.addEventListener("paravent:acted", () => source || connect());
  addEventListener("online", connect);
  addEventListener("offline", lost);
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  connect();
})();
