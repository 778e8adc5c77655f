/** The name of one release's cache. Another copy of the site may share the host. @param {string} folder @param {string} release */
export const cacheOf = (folder, release) => `gboh ${folder} ${release}`;
