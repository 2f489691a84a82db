// A Vega-Lite spec laid out afresh for a narrow screen, so that its text keeps its size.

const NARROWEST_PLOT = 110;
const LETTER_WIDTH = 5.9;

/** The spec and every view or layer within it. */
function partsOf(spec) {
  const children = [spec.concat, spec.hconcat, spec.vconcat, spec.layer, spec.spec].flat();
  return [spec, ...children.filter(Boolean).flatMap(partsOf)];
}

function channelsOf(spec) {
  return partsOf(spec).flatMap((part) => Object.values(part.encoding ?? {}));
}

function wrap(text, width) {
  if (![text].flat().every((line) => typeof line === "string")) return text;
  const lines = [];
  for (const paragraph of [text].flat().flatMap((each) => each.split("\n"))) {
    const [first, ...words] = paragraph.split(" ");
    lines.push(first);
    for (const word of words) {
      const longer = `${lines.at(-1)} ${word}`;
      if (longer.length * LETTER_WIDTH > width) lines.push(word);
      else lines[lines.length - 1] = longer;
    }
  }
  return lines.length > 1 ? lines.join("\n") : text;
}

function isOverPeriods(plot) {
  return partsOf(plot).some((part) => part.encoding?.xOffset);
}

/** A continuous axis can shrink. Cells and diagrams hold text, which would collide. */
function canNarrow(plot) {
  const axes = partsOf(plot).map((part) => part.encoding?.x).filter(Boolean);
  const hasText = partsOf(plot).some((part) => (part.mark?.type ?? part.mark) === "text");
  const isContinuous = (x) => ["quantitative", "temporal"].includes(x.type) && x.axis !== null;
  return typeof plot.width === "number" && (axes.some(isContinuous) || !hasText || isOverPeriods(plot));
}

function narrowPlot(plot, excess) {
  const width = Math.max(plot.width - excess, Math.min(plot.width, NARROWEST_PLOT));
  const hasRows = partsOf(plot).some((part) => ["nominal", "ordinal"].includes(part.encoding?.y?.type));
  if (typeof plot.height === "number" && !hasRows) {
    plot.height = Math.round(Math.min(plot.height, Math.max(width, 200)));
  }
  plot.width = Math.floor(width);
  for (const part of partsOf(plot)) {
    const x = part.encoding?.x;
    if (x?.axis && isOverPeriods(plot)) Object.assign(x.axis, { labelAngle: -90, labelExpr: "datum.label" });
    for (const holder of [x, x?.axis, part]) {
      if (holder?.title?.text) holder.title.text = wrap(holder.title.text, width);
      else if (holder?.title) holder.title = wrap(holder.title, width + 30);
    }
    if (part.title?.subtitle) part.title.subtitle = wrap(part.title.subtitle, width + 40);
  }
}

/** With fewer panels across, and no legend beside a plot. */
function rearranged(spec, width, room) {
  const narrow = structuredClone(spec);
  if (spec.columns) narrow.columns = Math.max(Math.floor((spec.columns * room) / width + 0.2), 1);
  narrow.config.legend = { ...spec.config.legend, titleOrient: "top" };
  narrow.config.axisX = { ...spec.config.axisX, labelSeparation: 6 };
  for (const { legend } of channelsOf(narrow)) {
    if (["left", "right"].includes(legend?.orient)) {
      Object.assign(legend, { orient: "top", direction: "horizontal", columns: 2, offset: 10, rowPadding: 3 });
    }
  }
  return narrow;
}

/** Take one step towards fitting `room`, given the drawing that `spec` makes. False if none is left. */
function narrowFurther(spec, svg, room) {
  const before = JSON.stringify(spec);
  const origin = svg.getBoundingClientRect().left;
  const legends = [...svg.querySelectorAll(".role-legend")].map((each) => each.getBoundingClientRect());
  const widest = legends.sort((a, b) => b.right - a.right)[0];
  if (widest && widest.right - origin > room) {
    const entries = svg.querySelectorAll(".role-legend-label").length;
    const share = (room - (widest.left - origin)) / widest.width;
    for (const channel of channelsOf(spec)) {
      if (channel.legend === null || !(channel.legend || channel.scale)) continue;
      const columns = Math.min(channel.legend?.columns ?? entries, entries);
      if (channel.legend) channel.legend.columns = Math.max(Math.floor(columns * share), 1);
    }
    spec.config.legend.columns = Math.max(Math.floor((spec.config.legend.columns ?? entries) * share), 1);
    if (legends.length > 1) spec.config.legend.layout = { top: { direction: "vertical" } };
    if (JSON.stringify(spec) !== before) return true;
  }
  const excess = (svg.width.baseVal.value - room) / (spec.columns ?? spec.hconcat?.length ?? 1);
  for (const plot of partsOf(spec).filter(canNarrow)) narrowPlot(plot, excess);
  return JSON.stringify(spec) !== before;
}
