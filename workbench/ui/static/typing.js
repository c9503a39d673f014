const PAUSE_MS = 300;

// Streamlit sends a text area's words only when it loses the focus, which a reload does not wait for.
export default function ({ data, setTriggerValue }) {
  let timer;
  const typed = ({ target }) => {
    if (!target.matches(`.st-key-${data.field} textarea`)) return;
    clearTimeout(timer);
    timer = setTimeout(() => target.matches(":focus") && setTriggerValue("picked", target.value), PAUSE_MS);
  };
  document.addEventListener("input", typed);
  return () => document.removeEventListener("input", typed);
}
