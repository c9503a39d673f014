// A link shows its words and leads nowhere, and a memo's headings rank beneath the page's own.
const TAGS = { a: "u", h1: "h3", h2: "h4", h3: "h5", h4: "h6", h5: "h6" };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A real button cannot wrap with the text around it, or reach across a table's cells.
function mark(id, claim, parts, pick) {
  for (const part of parts) {
    Object.assign(part, { className: `claim ${claim.tone}`, title: claim.badge.words, onclick: () => pick(id) });
    part.dataset.id = id;
  }
  const sign = element("span", { className: `sign ${claim.badge.tone}`, role: "button", tabIndex: 0 }, claim.badge.sign);
  sign.ariaLabel = `${claim.badge.words}: ${claim.text}`;
  sign.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pick(id);
  };
  parts[0].prepend(sign);
  parts.at(-1).append(...claim.remarks.map((remark) => element("span", { className: `remark ${remark.tone}` }, `${remark.sign} ${remark.words}`)));
}

function build(root, { pieces, claims }) {
  root.replaceChildren();
  const parts = new Map();
  let at = root;
  for (const { opens, closes, number, text, claim } of pieces) {
    if (opens) at = at.appendChild(element(TAGS[opens] ?? opens, opens === "li" && number ? { value: number } : {}));
    else if (closes) at = at.parentElement;
    else if (!claim) at.append(text);
    else parts.set(claim, [...(parts.get(claim) ?? []), at.appendChild(element("span", {}, text))]);
  }
  for (const [id, own] of parts) mark(id, claims[id], own, (id) => root.pick(id));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  Object.assign(root, { role: "region", ariaLabel: "The memo", pick: (id) => setTriggerValue("picked", id) });
  root.style.maxHeight = `${data.height}px`;
  // Text that has not changed is kept, and the keyboard's focus with it.
  const shown = JSON.stringify([data.pieces, data.claims]);
  if (root.shown !== shown) build(root, data);
  const moved = root.shown && root.moves !== data.focus;
  Object.assign(root, { shown, moves: data.focus });
  for (const part of root.querySelectorAll(".claim")) part.ariaCurrent = part.dataset.id === data.selected;
  requestAnimationFrame(() => {
    const open = root.querySelector("[aria-current='true']");
    if (!open) return;
    const top = open.getBoundingClientRect().top - root.getBoundingClientRect().top;
    if (top < 0 || top + open.offsetHeight > root.clientHeight) root.scrollTop += top - root.clientHeight / 3;
    if (moved) open.querySelector(".sign").focus({ preventScroll: true });
  });
}
