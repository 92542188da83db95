/**
 * Definitions with two fields for the page: its report's notes, and the vhost to show first.
 * They stay text, since JavaScript would make 1.0 a 1.
 * @param {{ definitions: string, warnings: string[] }} converted
 * @param {string} [vhost]
 */
export function forPage({ definitions, warnings }, vhost) {
  const fields = JSON.stringify({ unresolved: warnings, shown_vhost: vhost });
  return `${fields.slice(0, -1)},${definitions.slice(1)}`;
}
