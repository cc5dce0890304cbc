// What the editor keeps in this browser: for each user and contest, a draft in each language and the own case.
// A draft is { text }, with { name, bytes } while it is a file that has not been edited.

const keyOf = (contest, user) => `draft:${contest}:${user}`;

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

// `changes` has fields to set, and in `drafts` those to add, so that two tabs do not wipe each other's languages.
// False if the browser will not keep it.
export function keep(contest, user, changes) {
  const old = read(keyOf(contest, user));
  try {
    localStorage.setItem(keyOf(contest, user), JSON.stringify({ ...old, ...changes, drafts: { ...old?.drafts, ...changes.drafts } }));
    return true;
  } catch {
    return false;
  }
}

export function kept(contest, user) {
  return { drafts: {}, ...read(keyOf(contest, user)) };
}

// What was written before signing in. It is handed over once, so that the next guest does not find it.
export function takeFromGuest(contest) {
  const found = read(keyOf(contest, ""));
  if (found) localStorage.removeItem(keyOf(contest, ""));
  return found;
}

export async function bytesOf(file) {
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

export function filesOf({ name, bytes }) {
  const list = new DataTransfer();
  if (name) list.items.add(new File([Uint8Array.from(atob(bytes), (sign) => sign.charCodeAt(0))], name));
  return list.files;
}
