const GUTTER = 110;
const ZOOM_STEP = 1.4;
const LINES_IN_A_CROWD = 60;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function build(root, picture) {
  const height = picture.layers.at(-1).bottom;
  const box = element("div", { className: "graph", role: "img", ariaLabel: "The claim graph. “Go to a step” lists its nodes." });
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
    element("span", { className: "hint" }, "Click a box to see its source."),
    element("button", { ariaLabel: "Zoom out", onclick: zoom(1 / ZOOM_STEP) }, "−"),
    element("button", { ariaLabel: "Zoom in", onclick: zoom(ZOOM_STEP) }, "+"),
    element("button", { onclick: fit }, "Fit"),
  );
  network.on("resize", fit);
  network.on("click", ({ nodes }) => nodes.length && root.pick(nodes[0]));
  network.on("hoverNode", () => (box.style.cursor = "pointer"));
  network.on("blurNode", () => (box.style.cursor = ""));
  network.on("beforeDrawing", (pen) => drawLayers(pen, network, box, picture.layers));
  box.network = network;
  fit();
  return { network, ...data };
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

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  root.pick = (id) => setTriggerValue("picked", id);
  // The same picture is only repainted, so that a click keeps the reviewer's zoom.
  const picture = JSON.stringify(data.picture);
  if (root.picture !== picture) {
    root.drawn?.network.destroy();
    Object.assign(root, { picture, drawn: build(root, data.picture) });
  }
  paint(root, data);
  return () => {
    root.drawn.network.destroy();
    Object.assign(root, { picture: null, drawn: null });
  };
}
