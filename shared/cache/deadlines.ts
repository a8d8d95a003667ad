/** A request waits this long for a cache that hangs, and only once. */
export const READER_DEADLINE_MS = 150;

/** Nobody waits for the cache-writer, so it can afford a new TLS connection within one deadline. */
export const WRITER_DEADLINE_MS = 500;
