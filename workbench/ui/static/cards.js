const INDENT_REM = 0.9;

function span(className, ...children) {
  const element = Object.assign(document.createElement("span"), { className });
  element.append(...children);
  return element;
}

function button(card, pick) {
  const element = document.createElement("button");
  element.className = card.tone ?? card.badges[0]?.tone ?? "gray";
  element.style.marginLeft = `${card.depth * INDENT_REM}rem`;
  element.onclick = () => pick(card.id);
  const badges = card.badges.map((badge) => span(`badge ${badge.tone}`, `${badge.sign} ${badge.words}`.trim()));
  element.append(span("top", span("heading", card.heading), ...badges));
  if (card.text) element.append(span("text", card.text));
  const rows = card.table.map((cells) => span("row", ...cells.map((cell) => span("cell", cell))));
  if (rows.length) element.append(span("table", ...rows));
  element.append(...card.notes.map((note) => span("note", note)));
  return element;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  Object.assign(root, { role: "group", ariaLabel: data.label });
  root.style.maxHeight = `${data.height}px`;
  // Cards that have not changed are kept, and the keyboard's focus with them.
  const cards = JSON.stringify(data.cards);
  if (root.cards !== cards) {
    root.cards = cards;
    root.replaceChildren();
    data.cards.forEach((card, index) => {
      if (card.group && card.group !== data.cards[index - 1]?.group) root.append(span("group", card.group));
      root.append(button(card, (id) => root.pick(id)));
    });
  }
  root.pick = (id) => setTriggerValue("picked", id);
  root.querySelectorAll("button").forEach((element, index) => {
    const card = data.cards[index];
    element.ariaCurrent = card.id === data.selected;
    const top = element.offsetTop - root.scrollTop;
    if (card.id === data.selected && (top < 0 || top + element.offsetHeight > root.clientHeight)) {
      root.scrollTop = (element.previousElementSibling?.closest(".group") ?? element).offsetTop;
    }
  });
}
