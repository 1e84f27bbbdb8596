// The GM screen's title starts with the number of requests that wait. On a narrow screen a button leads to them.
(() => {
  const EVERY_MS = 10000;
  const { address } = document.currentScript.dataset, title = document.title;
  let timer = 0;
  const show = (count) => (document.title = count ? `(${count}) ${title}` : title);
  const cards = paravent.regions.get("requests"), jump = document.getElementById("to-requests");
  function countCards() {
    const { length } = cards.querySelectorAll("[data-asked]");
    show(length);
    jump.hidden = !length;
    jump.lastElementChild.textContent = length;
  }
  jump.addEventListener("click", () => cards.scrollIntoView());
  new IntersectionObserver((changes) => jump.classList.toggle("arrived", changes.pop().isIntersecting), { rootMargin: "0px 0px -100px" }).observe(cards);

  // A hidden tab has given its stream back, so it asks for the number alone.
  async function ask() {
    try {
      const response = await fetch(address, { cache: "no-store", headers: { "HX-Request": "true" } });
      if (response.status === 401 || response.status === 404) return clearInterval(timer);
      const count = await response.text();
      if (response.ok && document.hidden) show(Number(count));
    } catch {
      // The next try may find the server again.
    }
  }

  function follow() {
    clearInterval(timer);
    if (document.hidden) timer = setInterval(ask, EVERY_MS);
  }

  document.addEventListener("live:requests", countCards);
  document.addEventListener("visibilitychange", follow);
  countCards();
  follow();
})();
