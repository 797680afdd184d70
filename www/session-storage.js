/** Returns `undefined` if storage is blocked. @template T @param {(storage: Storage) => T} access */
export function accessSessionStorage(access) {
  try {
    return access(sessionStorage);
  } catch {
    return undefined;
  }
}
