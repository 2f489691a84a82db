// Reloads the page where it stands when there is a newer one, and shows any mistake over it.
(() => {
  const version = document.currentScript.dataset.version;
  const box = document.getElementById("fitbook-error");
  box.style.cssText = `position: fixed; inset: 0 0 auto; z-index: 9; margin: 0; padding: 1em; max-height: 60vh;
    overflow: auto; white-space: pre-wrap; font-size: 15px; color: #fff; background: #a3261b`;
  history.scrollRestoration = "manual";
  scrollTo(0, Number(sessionStorage.getItem("fitbook-scroll")));
  addEventListener("pagehide", () => sessionStorage.setItem("fitbook-scroll", scrollY));
  const poll = async () => {
    const stopped = { version, error: "The preview has stopped." };
    const state = await fetch("/state").then((answer) => answer.json(), () => stopped);
    if (state.version !== version) return location.reload();
    if (box.textContent !== state.error) box.textContent = state.error;
    box.hidden = !state.error;
    setTimeout(poll, 250);
  };
  poll();
})();
