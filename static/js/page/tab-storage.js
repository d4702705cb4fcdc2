// JSON values that last as long as the tab, apart from those of other copies on the same origin.
const prefix = `tabloc ${new URL(".", document.baseURI).pathname} `;

/** @param {string} name @returns {Record<string, any>} */
export function load(name) {
  try {
    return JSON.parse(sessionStorage.getItem(prefix + name) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {string} name @param {object} values */
export function store(name, values) {
  try {
    sessionStorage.setItem(prefix + name, JSON.stringify(values));
  } catch {
    // Refused or full: the values still hold until the next reload.
  }
}
