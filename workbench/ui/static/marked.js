const TAGS = { quoted: "mark", nearest: "mark", removed: "del", added: "ins" };
const LINES_ABOVE = 2.05;
// A box lower than this has no room for the lines above.
const LOW = 200;

function marked(run) {
  const element = document.createElement(run.markings.map((marking) => TAGS[marking]).find(Boolean) ?? "span");
  return Object.assign(element, { className: run.markings.join(" "), textContent: run.text });
}

function box(className, runs) {
  const element = Object.assign(document.createElement("div"), { className });
  element.append(...runs.filter((run) => run.text).map(marked));
  return element;
}

function table(rows) {
  const element = document.createElement("table");
  rows.forEach((cells, number) => {
    const row = element.insertRow();
    for (const runs of cells) row.appendChild(document.createElement(number ? "td" : "th")).append(box("", runs));
  });
  return element;
}

// Where the selection starts and ends in the passage, in code points, as the server counts. It is cut to the passage.
function selected(passage) {
  const [range] = document.getSelection().getComposedRanges({ shadowRoots: [passage.getRootNode()] });
  if (!range) return null;
  const whole = document.createRange();
  whole.selectNodeContents(passage);
  const offset = (node, at, outside) => {
    if (!passage.contains(node)) return outside;
    const before = whole.cloneRange();
    before.setEnd(node, at);
    return [...before.toString()].length;
  };
  const start = offset(range.startContainer, range.startOffset, 0);
  const end = offset(range.endContainer, range.endOffset, [...whole.toString()].length);
  const inside = passage.contains(range.startContainer) || passage.contains(range.endContainer);
  return inside && start < end ? `${start},${end}` : null;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  root.pick = (offsets) => setTriggerValue("picked", offsets);
  const shown = JSON.stringify(data);
  if (root.shown === shown) return;
  root.shown = shown;
  const passage = Object.assign(box("passage", data.runs), { role: "region", ariaLabel: data.label, tabIndex: 0 });
  if (data.rows.length) passage.append(table(data.rows));
  passage.style.maxHeight = `${data.height}px`;
  // After a selection with the mouse, the text stays where the reviewer has it.
  const top = root.selecting ? root.querySelector(".passage").scrollTop : null;
  root.selecting = false;
  root.replaceChildren(passage, box("legend", data.legend));
  if (data.selectable) {
    const tell = () => {
      const offsets = selected(passage);
      root.selecting = Boolean(offsets);
      if (offsets) root.pick(offsets);
    };
    passage.onmousedown = () => addEventListener("mouseup", tell, { once: true });
  }
  if (top !== null) return void (passage.scrollTop = top);
  requestAnimationFrame(() => {
    if (data.rows.length) return void (passage.scrollLeft = passage.querySelector("td:has(mark)")?.offsetLeft - passage.clientWidth / 2);
    const line = parseFloat(getComputedStyle(passage).lineHeight);
    passage.scrollTop = (passage.querySelector("mark, .omitted")?.offsetTop ?? 0) - (data.height < LOW ? 0.4 : LINES_ABOVE) * line;
  });
}
