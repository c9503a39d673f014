const GUTTER = 110;
const ZOOM_STEP = 1.4;
const LINES_IN_A_CROWD = 60;
// On a small screen the page scrolls, or a click would seem to do nothing.
const ROOM_FOR_SOURCE = 300;
const HINT = "Click a box to see its source.";
const KEYS = "Arrow keys move between the boxes, and Enter opens one.";
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function build(root, picture) {
  const height = picture.layers.at(-1).bottom;
  const box = element("div", { className: "graph", role: "application", ariaLabel: `The claim graph. ${KEYS}`, tabIndex: 0 });
  const hint = element("span", { className: "hint", ariaLive: "polite" }, HINT);
  const bar = element("div", { className: "bar" });
  box.style.height = `${height}px`;
  root.replaceChildren(element("div", { className: "frame" }, box, bar));
  const data = { nodes: new globalThis.vis.DataSet(picture.nodes), edges: new globalThis.vis.DataSet(picture.edges) };
  const network = new globalThis.vis.Network(box, data, {
    physics: false,
    layout: { improvedLayout: false },
    nodes: { chosen: false, margin: { top: 6, bottom: 6, left: 8, right: 8 }, shapeProperties: { borderRadius: 5 } },
    edges: {
      chosen: false,
      arrows: { to: { scaleFactor: 0.45 } },
      smooth: { type: "cubicBezier", forceDirection: "vertical", roundness: 0.55 },
    },
    // The wheel must go on scrolling the page.
    interaction: { dragNodes: false, zoomView: false, hover: true, selectConnectedEdges: false, tooltipDelay: 200 },
  });
  const fit = () => {
    const scale = Math.min(1, box.clientWidth / (picture.width + GUTTER));
    if (scale) network.moveTo({ scale, position: { x: -GUTTER / 2, y: height / 2 } });
  };
  const zoom = (factor) => () => network.moveTo({ scale: network.getScale() * factor });
  bar.append(
    ...picture.legend.map((key) => element("span", { className: `key ${key.tone}` }, `${key.sign} ${key.words}`)),
    hint,
    element("button", { ariaLabel: "Zoom out", onclick: zoom(1 / ZOOM_STEP) }, "−"),
    element("button", { ariaLabel: "Zoom in", onclick: zoom(ZOOM_STEP) }, "+"),
    element("button", { onclick: fit }, "Fit"),
  );
  network.on("resize", fit);
  network.on("click", ({ nodes }) => nodes.length && root.pick(nodes[0]));
  network.on("hoverNode", () => (box.style.cursor = "pointer"));
  network.on("blurNode", () => (box.style.cursor = ""));
  network.on("beforeDrawing", (pen) => drawLayers(pen, network, box, picture.layers));
  steer(root, box, network, picture.nodes, hint);
  box.network = network;
  fit();
  return { network, ...data };
}

// The nearest box in that direction: in the same row for left and right, and in the next row for up and down.
function neighbour(nodes, from, [across, down]) {
  const ahead = nodes.filter(({ x, y }) => (down ? (y - from.y) * down > 0 : y === from.y && (x - from.x) * across > 0));
  const apart = (node, axis) => Math.abs(node[axis] - from[axis]);
  return ahead.sort((a, b) => apart(a, "y") - apart(b, "y") || apart(a, "x") - apart(b, "x"))[0] ?? from;
}

function steer(root, box, network, nodes, hint) {
  let at = null;
  const moveTo = (node) => {
    at = node;
    hint.textContent = node ? node.title.replace("\n", ": ") : HINT;
    const { x, y } = node ? network.canvasToDOM(node) : { x: 0, y: 0 };
    if (x < 0 || y < 0 || x > box.clientWidth || y > box.clientHeight) network.moveTo({ position: { x: node.x, y: node.y } });
    network.redraw();
  };
  const selected = () => nodes.find(({ id }) => id === root.selected) ?? nodes[0];
  box.querySelector(".vis-network").removeAttribute("tabindex");
  box.onfocus = () => {
    if (!box.matches(":focus-visible")) return;
    moveTo(selected());
    hint.textContent = KEYS;
  };
  box.onblur = () => moveTo(null);
  box.onkeydown = (event) => {
    if (event.key in DIRECTIONS) moveTo(neighbour(nodes, at ?? selected(), DIRECTIONS[event.key]));
    else if (at && (event.key === "Enter" || event.key === " ")) root.pick(at.id);
    else return;
    event.preventDefault();
  };
  network.on("afterDrawing", (pen) => {
    if (!at) return;
    const { left, top, right, bottom } = network.getBoundingBox(at.id);
    Object.assign(pen, { strokeStyle: theme(box)("text-color"), lineWidth: 2 });
    pen.beginPath();
    pen.roundRect(left, top, right - left, bottom - top, 8);
    pen.stroke();
  });
}

function theme(inside) {
  const style = getComputedStyle(inside);
  return (name) => style.getPropertyValue(`--st-${name}`).trim();
}

function drawLayers(pen, network, box, layers) {
  const token = theme(box);
  const [left, right] = [0, box.clientWidth].map((x) => network.DOMtoCanvas({ x, y: 0 }).x);
  Object.assign(pen, { font: `600 11px ${token("font")}`, textAlign: "left", textBaseline: "middle" });
  layers.forEach((layer, index) => {
    pen.fillStyle = token(index % 2 ? "background-color" : "secondary-background-color");
    pen.fillRect(left, layer.top, right - left, layer.bottom - layer.top);
    pen.fillStyle = token("gray-text-color");
    pen.fillText(layer.title.toUpperCase(), left + 14, (layer.top + layer.bottom) / 2);
  });
}

function paint(root, { selected, chain }) {
  const token = theme(root);
  const { nodes, edges } = root.drawn;
  const lit = new Set([selected, ...chain]);
  nodes.update(
    nodes.map(({ id, tone }) => {
      const [line, fill, ink] = ["color", "background-color", "text-color"].map((part) => token(`${tone}-${part}`));
      const page = token("background-color");
      return {
        id,
        borderWidth: id === selected ? 3 : lit.has(id) ? 2 : 1,
        color: { background: id === selected ? ink : fill, border: id === selected ? ink : lit.has(id) ? line : token("border-color") },
        font: { color: id === selected ? page : ink, face: token("font"), size: 13 },
      };
    }),
  );
  const faint = edges.length > LINES_IN_A_CROWD ? 0.22 : 0.35;
  edges.update(
    edges.map(({ id, from, to }) => {
      const on = lit.has(from) && lit.has(to);
      return { id, width: on ? 1.8 : 1, color: { color: token(on ? "text-color" : "gray-color"), opacity: on ? 0.8 : faint } };
    }),
  );
}

function draw(root, data) {
  // The same picture is only repainted, so that a click keeps the reviewer's zoom.
  const picture = JSON.stringify(data.picture);
  if (root.picture !== picture) {
    root.drawn?.network.destroy();
    Object.assign(root, { picture, drawn: build(root, data.picture) });
  }
  paint(root, data);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  root.selected = data.selected;
  root.pick = (id) => {
    setTriggerValue("picked", id);
    if (innerHeight - root.getBoundingClientRect().bottom < ROOM_FOR_SOURCE) root.scrollIntoView({ behavior: "smooth" });
  };
  if (globalThis.vis) draw(root, data);
  else addEventListener("library", () => draw(root, data), { once: true });
  return () => {
    root.drawn?.network.destroy();
    Object.assign(root, { picture: null, drawn: null });
  };
}
