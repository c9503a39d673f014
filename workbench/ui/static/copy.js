const TOLD_MS = 2500;

export default function ({ data, parentElement }) {
  const button = Object.assign(document.createElement("button"), { textContent: data.label, ariaLive: "polite" });
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(data.text);
      button.textContent = "✓ Copied";
      setTimeout(() => (button.textContent = data.label), TOLD_MS);
    } catch {
      button.textContent = "The browser did not allow it. Select the text and copy it.";
    }
  };
  parentElement.querySelector(".root").replaceChildren(button);
}
