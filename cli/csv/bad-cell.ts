/** What is wrong with one row. Whoever catches it adds the line. */
export class BadCell extends Error {}
