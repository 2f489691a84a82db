// The contents list, and whatever scrolls sideways.

function followReader(contents) {
  const isBesidePage = matchMedia("(min-width: 75rem)");
  const unfold = () => (contents.open = isBesidePage.matches);
  unfold();
  isBesidePage.addEventListener("change", unfold);

  const links = [...contents.querySelectorAll("a")];
  const hasBegun = (link) => {
    const section = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    return section?.getBoundingClientRect().top < innerHeight / 3;
  };
  const mark = () => {
    const current = links.findLast(hasBegun);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  };
  mark();
  addEventListener("scroll", mark, { passive: true });
}

/** A keyboard can scroll only what it can focus. What fits needs no stop for Tab. */
function focusIfScrolling(box) {
  const watcher = new ResizeObserver(() => {
    box.classList.remove("scrolls"); // A table that scrolls spreads out, and so would never fit again.
    const scrolls = box.scrollWidth > box.clientWidth + 1;
    box.classList.toggle("scrolls", scrolls);
    if (scrolls) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  });
  for (const each of [box, ...box.children]) watcher.observe(each);
}

document.querySelectorAll("nav details").forEach(followReader);
document.querySelectorAll('.sheet, .frame, pre, math[display="block"]').forEach(focusIfScrolling);
