// Runs before Streamlit's own script. `given` is the key, where the visitor came by the link with the token.
(name, given, challengePath) => {
  const HMAC = { name: "HMAC", hash: "SHA-256" };
  const bytes = (text) => new TextEncoder().encode(text);
  const hex = (data) => Array.from(new Uint8Array(data), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const resultOf = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  const address = new URL(location);
  if (given) {
    address.searchParams.delete("token"); // So that a copied link does not hold it.
    history.replaceState(null, "", address);
  }

  // The key is stored as one that scripts can sign with, but cannot read.
  async function storedKey() {
    const opening = indexedDB.open("workbench");
    opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
    const database = await resultOf(opening);
    const fresh = given && (await crypto.subtle.importKey("raw", bytes(given), HMAC, false, ["sign"]));
    const keys = database.transaction("keys", "readwrite").objectStore("keys");
    if (fresh) keys.put(fresh, name);
    const found = await resultOf(keys.get(name));
    await new Promise((resolve) => (keys.transaction.oncomplete = resolve));
    return found;
  }
  const key = storedKey();

  let signature = "none";
  async function sign() {
    if (!(await key)) {
      address.searchParams.set("token", ""); // The server then asks for it.
      return location.replace(address);
    }
    const challenge = await fetch(challengePath).then((reply) => reply.text(), () => "");
    if (challenge) signature = hex(await crypto.subtle.sign(HMAC, await key, bytes(challenge)));
  }
  sign();

  window.WebSocket = class extends WebSocket {
    constructor(url, protocols) {
      super(url, [...protocols, signature]);
      // After a restart the challenge is another. Streamlit tries again by itself.
      this.addEventListener("error", sign);
    }
  };
}
