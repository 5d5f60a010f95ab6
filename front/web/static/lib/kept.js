// Values that last through reloads of one tab.

/** @type {(key: string, value: unknown) => void} */
export const remember = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));

/** @type {(key: string) => any} what was remembered, or null */
export const recall = (key) => JSON.parse(sessionStorage.getItem(key) ?? "null");
