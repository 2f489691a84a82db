// Each chart is a finished picture. It gains tooltips and sliders as it scrolls into view.
(async () => {
  if (!window.DecompressionStream) return;
  const unpacked = (id) => {
    const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (c) => c.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  };
  const specs = JSON.parse(document.getElementById("charts").textContent);
  const script = document.createElement("script");
  script.textContent = await unpacked("vega").text();
  document.head.append(script);
  await Promise.all(["400", "600"].map((weight) => document.fonts.load(`${weight} 12px "Source Sans Pro"`)));

  const enliven = async (chart) => {
    const picture = chart.querySelector("svg");
    const holder = document.createElement("div");
    await window.vegaEmbed(holder, specs[chart.dataset.spec], { renderer: "svg", actions: false, defaultStyle: false });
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
  for (const chart of document.querySelectorAll("[data-spec]")) watcher.observe(chart);
})();
