// One tooltip for every chart. Vega's own ignores a finger, and runs off the edge of a phone.

const tooltip = Object.assign(document.createElement("div"), { id: "tooltip", role: "tooltip", hidden: true });
document.querySelector("main").append(tooltip);

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function hideTooltip() {
  tooltip.hidden = true;
}

/** `content` is a mark's tooltip: a text, or named values of which `title` is the heading. */
function showTooltip(content, { clientX, clientY }) {
  if (content == null || content === "") return hideTooltip();
  const { title, ...values } = typeof content === "object" ? content : { title: content };
  const list = document.createElement("dl");
  for (const [name, value] of Object.entries(values)) list.append(element("dt", name), element("dd", value));
  tooltip.replaceChildren(element("b", title ?? ""), list);
  tooltip.hidden = false;

  // Above the pointer, where a finger does not hide it, if there is room.
  const gap = 14;
  const { width, height } = tooltip.getBoundingClientRect();
  const left = Math.min(clientX + gap, document.documentElement.clientWidth - width - 4);
  const top = clientY > height + gap ? clientY - height - gap : clientY + gap;
  tooltip.style.translate = `${Math.max(left, 4)}px ${top}px`;
}

function giveTooltips(view) {
  for (const type of ["pointermove", "click"]) {
    view.addEventListener(type, (event, item) => showTooltip(item?.tooltip, event));
  }
}

/** A finger is wider than a point, so a tap that misses goes to the nearest point within reach. */
function forwardTap(drawing, { clientX, clientY }) {
  let nearest = null;
  let reach = 24;
  for (const point of drawing.querySelectorAll(".mark-symbol.role-mark > path")) {
    const { x, y, width, height } = point.getBoundingClientRect();
    const distance = Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    if (distance < reach) [nearest, reach] = [point, distance];
  }
  nearest?.dispatchEvent(new MouseEvent("click", { bubbles: true, clientX, clientY }));
}

addEventListener("pointerdown", hideTooltip);
addEventListener("pointerout", (event) => {
  if (event.pointerType === "mouse") hideTooltip();
});
addEventListener("scroll", hideTooltip, { capture: true });
addEventListener("keydown", (event) => {
  if (event.key === "Escape") hideTooltip();
});
