// A live page follows the campaign by Server-Sent Events. Each connection starts with the whole present state.
// Some tunnels hold a stream back: if its first heartbeat is late, the page polls for a while, then tries again.
(() => {
  // Only a page that plays by post has the thread, so a change of pace calls for the other page. Drafts are kept.
  const waiting = paravent.regions.get("waiting"), isByPost = () => Boolean(waiting.firstElementChild), wasByPost = waiting && isByPost();
  waiting?.addEventListener("live:waiting", () => isByPost() !== wasByPost && location.reload());

  const place = document.querySelector("[data-stream]")?.dataset;
  if (!place) return;
  const SILENCE_MS = 40000, PROBE_MS = 3000, POLL_MS = 1000, POLLING_MS = 300000;
  const banner = document.getElementById("offline");
  const page = Math.random().toString(36).slice(2), usualBanner = banner.textContent;
  const address = () => `${place.stream}${place.stream.includes("?") ? "&" : "?"}page=${page}&edition=${document.body.dataset.edition}`;
  let source = null, timer = 0, probe = 0, failures = 0, pollUntil = 0, shown = "";

  function disconnect() {
    clearTimeout(timer);
    clearTimeout(probe);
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
  async function askWhy(asked) {
    const stop = new AbortController();
    const options = { signal: stop.signal, headers: { Accept: "text/event-stream" } };
    const response = await fetch(asked, options).catch(() => null);
    if (response?.status === 401 || response?.status === 404) paravent.reload();
    banner.textContent = response?.status === 429 ? await response.text() : usualBanner;
    stop.abort();
  }

  function lost() {
    if (source?.readyState === EventSource.CLOSED && navigator.onLine) askWhy(source.url);
    disconnect();
    shown = "";
    banner.hidden = false;
    delete document.body.dataset.connected;
    connectIn(Math.min(3000, 250 * 2 ** failures++));
  }

  function startPolling() {
    pollUntil = Date.now() + POLLING_MS;
    connect();
  }

  function connect() {
    disconnect();
    // Browsers allow six connections to a host, so a hidden tab gives its own back.
    if (document.hidden) return;
    const polls = Date.now() < pollUntil;
    source = new EventSource(`${address()}&${polls ? `poll=${shown}` : "probe"}`);
    if (!polls) probe = setTimeout(startPolling, PROBE_MS);
    source.onerror = lost;
    source.onmessage = ({ data }) => {
      heard();
      paravent.steadily(() => paravent.updateRegions(JSON.parse(data)));
    };
    // One more poll is no reconnection. `shown` is the server's name for what the page holds after a poll.
    const isNew = !shown;
    source.addEventListener("message", () => (shown = ""));
    source.addEventListener("message", () => isNew && document.dispatchEvent(new Event("live:connected")), { once: true });
    source.addEventListener("beat", () => {
      clearTimeout(probe);
      // The first one may overtake the state, before which the page is not up to date.
      if ("connected" in document.body.dataset) heard();
    });
    source.addEventListener("dismissed", () => {
      disconnect();
      paravent.reload();
    });
    // The server has been upgraded. Whoever has unsaved text is asked first.
    source.addEventListener("outdated", () => {
      disconnect();
      location.reload();
    });
    source.addEventListener("poll", ({ lastEventId }) => {
      disconnect();
      shown = lastEventId;
      if (!polls) pollUntil = Date.now() + POLLING_MS;
      connectIn(POLL_MS);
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
