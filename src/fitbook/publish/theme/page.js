// Each chart is a finished picture. It gains tooltips and sliders as it scrolls into view.
(async () => {
  if (!window.DecompressionStream) return;
  const packed = Uint8Array.from(atob(document.getElementById("vega").textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const script = document.createElement("script");
  script.textContent = await new Response(stream).text();
  document.head.append(script);
  await Promise.all(["400", "600"].map((weight) => document.fonts.load(`${weight} 12px "Source Sans Pro"`)));

  const enliven = async (chart) => {
    const picture = chart.querySelector("svg");
    const holder = document.createElement("div");
    const spec = JSON.parse(chart.querySelector("script").textContent);
    await window.vegaEmbed(holder, spec, { renderer: "svg", actions: false, defaultStyle: false });
    const live = holder.querySelector("svg");
    for (const name of ["role", "aria-label"]) live.setAttribute(name, picture.getAttribute(name));
    picture.replaceWith(holder);
    chart.classList.add("live");
  };
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      watcher.unobserve(target);
      enliven(target);
    }
  }, { rootMargin: "300px" });
  for (const script of document.querySelectorAll(".chart > script")) watcher.observe(script.parentNode);
})();
