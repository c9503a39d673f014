function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const badge = ({ sign, words, tone }) => element("span", `badge ${tone}`, `${sign} ${words}`.trim());

function row({ label, text, badges, cells }, root) {
  const head = element("th", "", element("span", "top", label, ...badges.map(badge)), element("span", "text", text));
  head.scope = "row";
  head.onclick = () => root.pick(cells[0].id.split(",")[0]);
  const outcomes = cells.map((cell) => {
    const button = element("button", cell.badge.tone, badge(cell.badge), element("span", "quote", cell.quote));
    button.dataset.id = cell.id;
    button.onclick = () => root.pick(cell.id);
    return element("td", "", button);
  });
  return element("tr", "", head, ...outcomes);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  root.pick = (id) => setTriggerValue("picked", id);
  // A grid that has not changed is kept, and the keyboard's focus with it.
  const shown = JSON.stringify([data.columns, data.rows]);
  if (root.shown !== shown) {
    root.shown = shown;
    const head = element("thead", "", element("tr", "", ...data.columns.map((name) => element("th", "", name))));
    const table = element("table", "", head, element("tbody", "", ...data.rows.map((each) => row(each, root))));
    table.ariaLabel = "Requirements against documents";
    table.style.setProperty("--columns", data.columns.length);
    root.replaceChildren(table);
  }
  for (const button of root.querySelectorAll("button")) button.ariaCurrent = button.dataset.id === data.selected;
  const open = root.querySelector("[aria-current=true]").closest("tr");
  const [top, header] = [open.offsetTop - root.scrollTop, root.querySelector("thead").offsetHeight];
  if (top < header || top + open.offsetHeight > root.clientHeight) root.scrollTop = open.offsetTop - header;
}
