function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function stretch({ runs, id, badge, remarks }, pick) {
  const words = runs
    .filter((run) => !run.markings.includes("markup"))
    .map((run) => element(run.markings.includes("heading") ? "strong" : "span", {}, run.text));
  if (!id) return element("span", {}, ...words);
  const sign = element("span", { className: "sign", role: "img", ariaLabel: `${badge.words}:` }, badge.sign);
  // A real button cannot wrap with the text around it.
  const claim = element("span", { className: `claim ${badge.tone}`, role: "button", tabIndex: 0, title: badge.words }, sign, ...words);
  claim.append(...remarks.map((remark) => element("span", { className: `remark ${remark.tone}` }, `${remark.sign} ${remark.words}`)));
  claim.dataset.id = id;
  claim.onclick = () => pick(id);
  claim.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pick(id);
  };
  return claim;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  Object.assign(root, { role: "region", ariaLabel: "The memo", pick: (id) => setTriggerValue("picked", id) });
  root.style.maxHeight = `${data.height}px`;
  // Text that has not changed is kept, and the keyboard's focus with it.
  const stretches = JSON.stringify(data.stretches);
  if (root.stretches !== stretches) {
    root.stretches = stretches;
    root.replaceChildren(...data.stretches.map((each) => stretch(each, (id) => root.pick(id))));
  }
  for (const claim of root.querySelectorAll(".claim")) claim.ariaCurrent = claim.dataset.id === data.selected;
  requestAnimationFrame(() => {
    const open = root.querySelector("[aria-current='true']");
    const top = open ? open.offsetTop - root.scrollTop : 0;
    if (open && (top < 0 || top + open.offsetHeight > root.clientHeight)) root.scrollTop = open.offsetTop - root.clientHeight / 3;
  });
}
