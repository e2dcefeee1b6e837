// scripts/price-table.mjs writes this module during the build.
declare module '#price-table' {
  /** For each of the package's provider ids, its rows as JSON. */
  const table: Record<string, string>;
  export default table;
}
