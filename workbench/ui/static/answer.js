function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function button(className, id, root, ...children) {
  const made = element("button", className, ...children);
  made.dataset.id = id;
  made.onclick = () => root.pick(id);
  return made;
}

function sentence({ id, text, badges, sources, remark }, root) {
  const marks = badges.map((badge) => element("span", `badge ${badge.tone}`, `${badge.sign} ${badge.words}`.trim()));
  const cited = sources.map(({ marker, label }) => button("source", marker, root, element("b", "", marker), ` ${label}`));
  const foot = element("div", "foot", ...marks, ...cited, element("span", "remark", remark));
  return element("div", `sentence ${badges[0].tone}`, button("words", id, root, text), foot);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  Object.assign(root, { role: "group", ariaLabel: "The answer, sentence by sentence" });
  root.pick = (id) => setTriggerValue("picked", id);
  // Sentences that have not changed are kept, and the keyboard's focus with them.
  const sentences = JSON.stringify(data.sentences);
  if (root.sentences !== sentences) {
    root.sentences = sentences;
    root.replaceChildren(...data.sentences.map((each) => sentence(each, root)));
  }
  for (const each of root.querySelectorAll("button")) each.ariaCurrent = each.dataset.id === data.selected;
}
