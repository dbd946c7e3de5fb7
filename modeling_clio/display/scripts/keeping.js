// What the local page keeps in the browser over a reload. IndexedDB holds files too, and far more than localStorage.

const STORE = "work";

const outcome = (request) =>
  new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
  );

async function open() {
  const opening = indexedDB.open("clio");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "name" });
  return outcome(opening);
}

// Where a browser refuses storage, the page works, and keeps nothing.
const database = await open().catch(() => null);
const items = database ? await outcome(database.transaction(STORE).objectStore(STORE).getAll()) : [];

// As it was when the page opened.
export const kept = Object.fromEntries(items.map(({ name, value }) => [name, value]));

function write(change) {
  const transaction = database?.transaction(STORE, "readwrite");
  const request = transaction && change(transaction.objectStore(STORE));
  transaction?.commit(); // now, since the page may be about to close
  return request;
}

export const keep = (name, value) => void write((store) => store.put({ name, value }));
export const forgetAll = async () => database && outcome(write((store) => store.clear()));
