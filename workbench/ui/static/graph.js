// Boxes are buttons, so that their words wrap and can be read aloud. vis-network draws the arrows between them.
const BULGE = 26;
const CLEARANCE = 2;
const ROOM_ABOVE = 34;
const PHONE = 640;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function box(node, root) {
  const marks = node.marks.map((mark) =>
    element("span", { className: `mark ${mark.tone}` }, `${mark.sign} `, element("span", { className: "said" }, mark.words)),
  );
  const made = element(
    "button",
    { className: `box ${node.tone} ${node.kind}`, title: node.words, onclick: () => root.pick(node.id) },
    element("span", { className: "name" }, node.name),
    element("span", { className: "words" }, node.kind === "clause" ? `“${node.words}”` : node.words || node.name),
    element("span", { className: "marks" }, ...marks, element("span", { className: "id" }, node.id)),
  );
  made.dataset.id = node.id;
  made.classList.toggle("folded", node.folded);
  made.classList.toggle("lit", node.lit);
  return made;
}

function build(root) {
  const arrows = element("div", { className: "arrows", ariaHidden: true });
  const columns = ["What it rests on", "What it concludes"].map((ariaLabel) => element("div", { className: "column", role: "group", ariaLabel }));
  const sheet = element("div", { className: "sheet" }, arrows, ...columns);
  const heads = element("div", { className: "heads", ariaHidden: true }, ...columns.map((column) => element("span", {}, column.ariaLabel)));
  const scroller = element("div", { className: "scroller" }, sheet);
  const more = element("button", { className: "more", onclick: () => root.pick("") });
  root.replaceChildren(element("div", { className: "frame", role: "region", ariaLabel: "The claim graph" }, heads, scroller, more));
  const observer = new ResizeObserver(() => connect(root));
  observer.observe(sheet);
  return { arrows, columns, sheet, scroller, more, observer };
}

function connect(root) {
  if (!root.parts || !globalThis.vis) return;
  const { arrows, sheet } = root.parts;
  const { width, height, left, top } = sheet.getBoundingClientRect();
  const token = (name) => getComputedStyle(root).getPropertyValue(`--st-${name}`).trim();
  const columnOf = new Map(root.data.nodes.map((node) => [node.id, node.column]));
  const ends = new Map();
  const end = (id, side, height) => {
    const place = root.boxes.get(id).getBoundingClientRect();
    const point = { id: `${side} ${height} ${id}`, x: place[side] - left + (side === "left" ? -CLEARANCE : CLEARANCE), y: place.top - top + place.height * height };
    ends.set(point.id, point);
    return point;
  };
  const edges = root.data.edges.map(({ from, to, lit }) => {
    const across = columnOf.get(from) !== columnOf.get(to);
    const [start, finish] = across ? [end(from, "right", 0.5), end(to, "left", 0.5)] : [end(from, "right", 0.7), end(to, "right", 0.3)];
    const fall = finish.y - start.y;
    const smooth = across
      ? { type: "cubicBezier", forceDirection: "horizontal", roundness: 0.55 }
      : { type: fall > 0 ? "curvedCW" : "curvedCCW", roundness: Math.min(0.8, BULGE / Math.abs(fall)) };
    const color = { color: token(lit ? "text-color" : "gray-color"), opacity: lit ? 0.85 : 0.5 };
    return { from: start.id, to: finish.id, smooth, color, width: lit ? 1.7 : 1 };
  });
  root.parts.network ??= new globalThis.vis.Network(arrows, {}, {
    autoResize: false,
    physics: false,
    layout: { improvedLayout: false },
    nodes: { shape: "dot", size: 1, borderWidth: 0, color: "transparent" },
    edges: { arrows: { to: { scaleFactor: 0.5 } } },
  });
  const { network } = root.parts;
  arrows.querySelector(".vis-network").removeAttribute("tabindex");
  network.setSize(`${width}px`, `${height}px`);
  network.setData({ nodes: [...ends.values()], edges });
  network.moveTo({ position: { x: width / 2, y: height / 2 }, scale: 1 });
  network.redraw();
}

// In a folded picture, the few sources that are shown stand beside the open conclusion.
function align({ columns: [sources, conclusions] }, open) {
  sources.style.paddingTop = "";
  if (!open) return;
  const filled = [...sources.children].reduce((sum, each) => sum + each.offsetHeight + 6, 0);
  const wanted = open.offsetTop + (open.offsetHeight - filled) / 2;
  sources.style.paddingTop = `${Math.max(0, Math.min(wanted, conclusions.offsetHeight - filled))}px`;
}

function reveal(scroller, shown) {
  const top = shown.offsetTop - scroller.scrollTop;
  if (top < 0 || top + shown.offsetHeight > scroller.clientHeight) scroller.scrollTop = shown.offsetTop - scroller.clientHeight / 2 + ROOM_ABOVE;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  root.pick = (id) => {
    setTriggerValue("picked", id);
    // On a phone the source is beneath the picture, and a click would seem to do nothing.
    if (innerWidth < PHONE) root.scrollIntoView({ behavior: "smooth" });
  };
  const parts = (root.parts ??= build(root));
  const focused = parentElement.activeElement?.dataset.id;
  const moved = root.data && root.data.focus !== data.focus;
  Object.assign(root, { data, boxes: new Map(data.nodes.map((node) => [node.id, box(node, root)])) });
  parts.columns.forEach((column, at) => column.replaceChildren(...data.nodes.filter((node) => node.column === at).map((node) => root.boxes.get(node.id))));
  Object.assign(parts.more, { textContent: data.folded_away, hidden: !data.folded_away });
  parts.scroller.style.maxHeight = `${data.height}px`;
  parts.sheet.style.setProperty("--height", `${data.height}px`);
  parts.sheet.classList.toggle("crowded", data.nodes.some((node) => node.folded && node.column) || Boolean(data.folded_away));
  const selected = root.boxes.get(data.selected);
  if (selected) selected.ariaCurrent = true;
  (moved ? selected : root.boxes.get(focused))?.focus({ preventScroll: true });
  requestAnimationFrame(() => {
    align(parts, parts.sheet.classList.contains("crowded") && root.boxes.get(data.open));
    if (selected) reveal(parts.scroller, selected);
    connect(root);
  });
  if (!globalThis.vis) addEventListener("library", () => connect(root), { once: true });
  return () => {
    parts.observer.disconnect();
    parts.network?.destroy();
    root.parts = null;
  };
}
