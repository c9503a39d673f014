const TAGS = { quoted: "mark", nearest: "mark", removed: "del", added: "ins" };
const LINES_ABOVE = 2.05;

function marked(run) {
  const element = document.createElement(run.markings.map((marking) => TAGS[marking]).find(Boolean) ?? "span");
  return Object.assign(element, { className: run.markings.join(" "), textContent: run.text });
}

function box(className, runs) {
  const element = Object.assign(document.createElement("div"), { className });
  element.append(...runs.filter((run) => run.text).map(marked));
  return element;
}

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".root");
  const shown = JSON.stringify(data);
  if (root.shown === shown) return;
  root.shown = shown;
  const passage = Object.assign(box("passage", data.runs), { role: "region", ariaLabel: data.label, tabIndex: 0 });
  passage.style.maxHeight = `${data.height}px`;
  root.replaceChildren(passage, box("legend", data.legend));
  requestAnimationFrame(() => {
    const line = parseFloat(getComputedStyle(passage).lineHeight);
    passage.scrollTop = (passage.querySelector("mark, .omitted")?.offsetTop ?? 0) - LINES_ABOVE * line;
  });
}
