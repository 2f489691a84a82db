// Pointing at a model picks it out in every table and chart. A click or a tap keeps it picked.

const FADED_MARK = 0.16;
const FADED_KEY = 0.4; // A legend must stay readable, as it is the way to the next model.
const pickListeners = new Set();
let pointedModel = null;
let keptModel = null;
let pickTimer;

const release = Object.assign(document.createElement("button"), { id: "release", hidden: true });
document.querySelector("main").append(release);

/** A label without what Markdown changes: runs of spaces, and invisible marks of direction. */
function asWritten(label) {
  return label.replace(/\p{Cf}/gu, "").trim().replace(/\s+/g, " ");
}

function pickedModel() {
  return pointedModel ?? keptModel;
}

/** After a moment, so that the page does not flicker under a pointer that is only passing. */
function announcePick() {
  clearTimeout(pickTimer);
  pickTimer = setTimeout(() => pickListeners.forEach((listener) => listener()), 70);
}

function pointAt(model) {
  if (model === pointedModel) return;
  pointedModel = model;
  announcePick();
}

function keep(model) {
  keptModel = model;
  pointedModel = null;
  release.hidden = model === null;
  release.replaceChildren(element("b", model), " Show all models");
  announcePick();
}

// Anything that names a model says so later in the same click.
let keptBeforeClick = null;
addEventListener("click", (event) => {
  keptBeforeClick = keptModel;
  if (!event.target.closest("a, label, summary")) keep(null);
}, { capture: true });
addEventListener("keydown", (event) => {
  if (event.key === "Escape") keep(null);
});

// Tables

function modelOf(swatch) {
  return asWritten(swatch.textContent);
}

function makeSwatchAButton(swatch) {
  Object.assign(swatch, { role: "button", tabIndex: 0, ariaPressed: "false" });
  swatch.addEventListener("focus", () => pointAt(modelOf(swatch)));
  swatch.addEventListener("blur", () => pointAt(null));
  swatch.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    swatch.click();
  });
  pickListeners.add(() => (swatch.ariaPressed = String(keptModel === modelOf(swatch))));
}

function linkTable(table) {
  const swatches = [...table.querySelectorAll(".swatch")];
  const models = new Set();
  for (const swatch of swatches) {
    const model = modelOf(swatch);
    if (!models.has(model)) makeSwatchAButton(swatch); // One stop for Tab is enough.
    models.add(model);
    const row = swatch.closest("tr");
    const isAlone = !swatch.closest("thead") && row.querySelectorAll(".swatch").length === 1;
    const area = isAlone ? row : swatch.closest("td, th");
    area.addEventListener("pointermove", () => pointAt(model));
    area.addEventListener("pointerleave", () => pointAt(null));
    area.addEventListener("click", () => keep(keptBeforeClick === model ? null : model));
  }
  pickListeners.add(() => {
    for (const each of table.querySelectorAll(".picked")) each.classList.remove("picked");
    for (const swatch of swatches.filter((each) => modelOf(each) === pickedModel())) {
      const marked = swatch.closest("tbody tr, th");
      marked.classList.add("picked");
      marked.style.setProperty("--colour", swatch.style.getPropertyValue("--colour"));
    }
  });
}

document.querySelectorAll("table:has(.swatch)").forEach(linkTable);

// Charts

function modelsIn(vegaLite) {
  const rows = Object.values(vegaLite.datasets ?? {}).flat();
  return new Set(rows.map((row) => row.model).filter((model) => typeof model === "string"));
}

/** Multiply the opacity in a Vega encoding, so that what the chart hides stays hidden. */
function fade(encode, isOther, faded) {
  const mult = { signal: `picked && ${isOther} ? ${faded} : 1` };
  const rules = [encode.update?.opacity ?? encode.enter?.opacity ?? []].flat();
  if (rules.every((rule) => rule.test)) rules.push({ value: 1 });
  encode.update = { ...encode.update, opacity: rules.map((rule) => ({ ...rule, mult })) };
}

function fadeGroup(group) {
  const namesOther = "indexof(models, datum.value) >= 0 && datum.value !== picked";
  for (const legend of group.legends ?? []) {
    for (const part of ["symbols", "labels"]) {
      const encode = ((legend.encode ??= {})[part] ??= {});
      encode.interactive = true;
      fade(encode, namesOther, FADED_KEY);
    }
  }
  for (const axis of group.axes ?? []) ((axis.encode ??= {}).labels ??= {}).interactive = true;
  for (const mark of group.marks ?? []) {
    if (mark.type === "group") {
      fadeGroup(mark);
    } else if (mark.encode) {
      fade(mark.encode, "datum.model && datum.model !== picked", FADED_MARK);
    }
  }
}

/** A compiled Vega spec, with a signal `picked` that fades the marks of every other model. */
function withPicking(vega, models) {
  if (models.size < 2) return vega;
  fadeGroup(vega);
  const signals = [{ name: "picked", value: null }, { name: "models", value: [...models] }];
  return { ...vega, signals: [...signals, ...(vega.signals ?? [])] };
}

function listenForModels(view, models) {
  const modelAt = (item) => {
    // A guide's label has a `value`, and a `nearest` selection's cell wraps the point's own datum.
    const datum = item?.datum ?? {};
    const model = datum.model ?? datum.datum?.model ?? datum.value;
    return models.has(model) ? asWritten(model) : null;
  };
  view.addEventListener("pointermove", (event, item) => pointAt(modelAt(item)));
  view.addEventListener("pointerout", () => pointAt(null));
  view.addEventListener("click", (event, item) => keep(modelAt(item)));
}

/** A chart that does not show the model is left as it is. */
function showPick(view, models) {
  const model = [...models].find((each) => asWritten(each) === pickedModel()) ?? null;
  if (models.size >= 2 && view.signal("picked") !== model) view.signal("picked", model).runAsync();
}
