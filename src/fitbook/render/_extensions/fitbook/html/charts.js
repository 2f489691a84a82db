// Each chart arrives as a finished picture, which is also what prints. On a screen, Vega draws it
// again as it nears the window, with tooltips and sliders, and to fit.

const SMALLEST_SCALE = 0.9; // A chart that would have to shrink further is laid out afresh, or scrolls.
const MOST_LAYOUTS = 6;

/** The text of the one file in a zip archive, which a script element holds in base 64. */
function unzipped(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (c) => c.charCodeAt(0));
  const header = new DataView(bytes.buffer);
  const start = 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const stream = new Blob([bytes.subarray(start, start + header.getUint32(18, true))]).stream();
  const isStored = header.getUint16(8, true) === 0;
  return new Response(isStored ? stream : stream.pipeThrough(new DecompressionStream("deflate-raw"))).text();
}

function boundParameters(spec) {
  return partsOf(spec).flatMap((part) => part.params ?? []).filter((parameter) => parameter.bind?.input);
}

class Chart {
  constructor(box, spec) {
    this.box = box;
    this.spec = spec;
    this.models = modelsIn(spec);
    this.frame = box.querySelector(".frame");
    this.width = this.frame.querySelector("svg").width.baseVal.value;
    this.isNear = false;
    this.shown = null;
    this.frame.addEventListener("click", (event) => {
      if (event.pointerType === "touch" && tooltip.hidden && this.shown) forwardTap(this.shown.drawing, event);
    });
  }

  /** The width to lay the chart out for. */
  get room() {
    const room = this.box.clientWidth;
    return room > 0 && room < this.width * SMALLEST_SCALE ? room : this.width;
  }

  async draw(spec) {
    const drawing = Object.assign(document.createElement("div"), { className: "drawing draft" });
    const inputs = Object.assign(document.createElement("div"), { className: "inputs" });
    inputs.style.setProperty("--columns", spec.columns ?? 1); // Each slider stands under its panel.
    this.frame.append(drawing);
    const { view, finalize } = await vegaEmbed(drawing, structuredClone(spec), {
      renderer: "svg",
      actions: false,
      defaultStyle: false,
      tooltip: () => {},
      bind: inputs,
      patch: (vega) => withPicking(vega, this.models),
    });
    const discard = () => {
      finalize();
      drawing.remove();
      inputs.remove();
    };
    return { view, drawing, inputs, discard, svg: drawing.querySelector("svg") };
  }

  async drawToFit(room) {
    if (room === this.width) return this.draw(this.spec);
    const spec = rearranged(this.spec, this.width, room);
    for (let layouts = 1; ; layouts++) {
      const drawn = await this.draw(spec);
      const fits = drawn.svg.width.baseVal.value <= room * 1.02;
      if (fits || layouts === MOST_LAYOUTS || !narrowFurther(spec, drawn.svg, room)) return drawn;
      drawn.discard();
    }
  }

  async update() {
    const room = this.room;
    if (room !== this.shown?.room) this.show({ ...(await this.drawToFit(room)), room });
    showPick(this.shown.view, this.models);
  }

  show(drawn) {
    const { view, drawing, inputs, svg } = drawn;
    if (this.shown) {
      for (const { name } of boundParameters(this.spec)) view.signal(name, this.shown.view.signal(name));
      view.runAsync();
      this.shown.discard();
    }
    this.shown = drawn;
    giveTooltips(view);
    listenForModels(view, this.models);
    // The frame speaks for the picture.
    Object.assign(drawing, { role: null, ariaLabel: null, ariaRoleDescription: null, ariaHidden: "true" });
    drawing.style.setProperty("--width", `${svg.width.baseVal.value}px`);
    drawing.classList.toggle("too-wide", svg.width.baseVal.value * SMALLEST_SCALE > drawn.room);
    drawing.classList.remove("draft");
    if (inputs.querySelector("input, select")) this.box.append(inputs);
    this.box.classList.add("live");
  }
}

async function enlivenCharts() {
  const specs = JSON.parse(await unzipped("chart-specs"));
  document.head.append(element("script", await unzipped("vega")));
  await Promise.all([400, 600].map((weight) => document.fonts.load(`${weight} 12px "Source Sans Pro"`)));
  const charts = [...document.querySelectorAll(".chart[data-spec]")].map(
    (box) => new Chart(box, specs[box.dataset.spec]),
  );

  // One chart at a time, and those in sight first, so that the page stays quick to answer.
  const waiting = new Set();
  let isBusy = false;
  async function update(...due) {
    for (const chart of due) waiting.add(chart);
    if (isBusy) return;
    isBusy = true;
    while (waiting.size) {
      const chart = [...waiting].find((each) => each.isNear) ?? [...waiting][0];
      waiting.delete(chart);
      await chart.update().catch(console.error);
      await new Promise((resume) => setTimeout(resume));
    }
    isBusy = false;
  }

  for (const chart of charts) {
    new IntersectionObserver((entries) => {
      chart.isNear = entries.at(-1).isIntersecting;
      if (chart.isNear) update(chart);
    }, { rootMargin: "600px" }).observe(chart.box);
  }
  pickListeners.add(() => update(...charts.filter((chart) => chart.shown)));
  addEventListener("resize", () => update(...charts.filter((chart) => chart.isNear)));
  // Tab cannot reach a slider until it exists.
  update(...charts.filter((chart) => boundParameters(chart.spec).length));
}

if (document.getElementById("chart-specs")) enlivenCharts();
