// Runs before Streamlit's own script. `given` is the key, where the visitor came by the link with the token.
(name, given) => {
  const address = new URL(location);
  if (given) {
    localStorage.setItem(name, given);
    address.searchParams.delete("token"); // So that a copied link does not hold it.
    history.replaceState(null, "", address);
  }
  const key = localStorage.getItem(name);
  if (!key) {
    address.searchParams.set("token", ""); // The server then asks for it.
    location.replace(address);
  }
  window.WebSocket = class extends WebSocket {
    constructor(url, protocols) {
      super(url, [...protocols, key]);
    }
  };
}
