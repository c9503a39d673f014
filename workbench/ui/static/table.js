function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const badge = ({ sign, words, tone }) => element("span", `badge ${tone}`, `${sign} ${words}`.trim());

function heading({ id, title, share }, order, root) {
  const button = element("button", "", title);
  button.onclick = () => root.pick(`sort:${order === id ? "-" : ""}${id}`);
  const cell = element("th", "", button);
  cell.style.width = `${share}%`;
  cell.ariaSort = order === id ? "ascending" : order === `-${id}` ? "descending" : null;
  return cell;
}

function row({ id, cells: [name, ...cells] }, selected, root) {
  const head = element("th", "", element("button", "", name.text), element("span", "note", name.note));
  head.scope = "row";
  const rest = cells.map(({ text, badges }) => element("td", "", element("span", "cell", text, ...badges.map(badge))));
  const made = element("tr", "", head, ...rest);
  made.ariaCurrent = id === selected;
  made.onclick = () => root.pick(`row:${id}`);
  return made;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  root.pick = (message) => setTriggerValue("picked", message);
  const shown = JSON.stringify(data);
  if (root.shown === shown) return;
  root.shown = shown;
  const buttons = () => [...root.querySelectorAll("button")];
  const focused = buttons().indexOf(parentElement.activeElement);
  const head = element("thead", "", element("tr", "", ...data.columns.map((each) => heading(each, data.order, root))));
  const body = element("tbody", "", ...data.rows.map((each) => row(each, data.selected, root)));
  root.style.setProperty("--columns", data.columns.length);
  root.replaceChildren(Object.assign(element("table", "", head, body), { ariaLabel: data.label }));
  buttons()[focused]?.focus();
}
