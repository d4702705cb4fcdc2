// The worker runs from a blob: URL, so only this bundle's own address tells where the site is.
const site = new URL("../", import.meta.url);

export const siteUrl = site.href;

/** Name a database, lock or channel, apart from those of other copies on the same origin.
 * @param {string[]} parts */
export function scoped(...parts) {
  return ["tabloc", site.pathname, ...parts].join(" ");
}
