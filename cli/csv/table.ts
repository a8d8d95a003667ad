// From a file as a spreadsheet saves it to rows of cells.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import { CsvError, type InfoRecord, parse } from 'csv-parse/sync';
import { Failure } from '../../shared/runtime/failure.ts';

export const LARGEST_FILE_BYTES = 50 * 1024 * 1024;
export const MOST_LINES = 250_000;
const MOST_LINES_ABOVE_HEADER = 50;
const HEADER_SEARCH_CHARACTERS = 256 * 1024;
const DELIMITERS = [',', ';', '\t', '|'];
const LINE_BREAK = /\r\n|\n|\r/g;
const DIALECT = { record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true, trim: false };

export interface Header {
  names: string[];
  delimiter: string;
  line: number;
  /** Where in the text it begins. */
  offset: number;
}

export async function readText(file: string, encoding: string): Promise<string> {
  try {
    const tooLarge = new Error(`it is over ${LARGEST_FILE_BYTES / 2 ** 20} MB. Split it`);
    if ((await stat(file)).size > LARGEST_FILE_BYTES) throw tooLarge;
    // As a stream, because Node 20's one-shot decoder misreads windows-1252.
    const decoder = new TextDecoderStream(encoding, { fatal: true });
    const bytes = createReadStream(file, { end: LARGEST_FILE_BYTES });
    const text = await textOf(Readable.toWeb(bytes).pipeThrough(decoder));
    // A pipe has no size to ask for.
    if (bytes.bytesRead > LARGEST_FILE_BYTES) throw tooLarge;
    return text;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw new Failure(`Cannot read ${file}: ${message}.`);
    throw new Failure(
      `${file} is not ${encoding}. Save it as CSV UTF-8, or add --encoding windows-1252, --encoding utf-16 or whichever it is.`,
    );
  }
}

/** Case, spaces, hyphens and underscores do not tell columns apart. */
export function columnKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

/** The first line, and the delimiter, whose cells score highest as a header. So a title above it does no harm. */
export function findHeader(text: string, scoreOf: (names: string[]) => number): Header {
  const start = text.slice(0, HEADER_SEARCH_CHARACTERS);
  const offsets = [0, ...[...start.matchAll(LINE_BREAK)].map(({ index, 0: found }) => index + found.length)];
  let best = { score: -1, header: { names: [], delimiter: ',', line: 1, offset: 0 } as Header };
  for (const [position, offset] of offsets.slice(0, MOST_LINES_ABOVE_HEADER + 1).entries()) {
    for (const delimiter of DELIMITERS) {
      const names = firstRow(start.slice(offset), delimiter);
      const score = scoreOf(names);
      if (score > best.score) best = { score, header: { names, delimiter, line: position + 1, offset } };
    }
  }
  return best.header;
}

function firstRow(text: string, delimiter: string): string[] {
  try {
    return parse(text, { ...dialectFor(delimiter), to: 1 })[0] ?? [];
  } catch (error) {
    if (error instanceof CsvError) return [];
    throw error;
  }
}

/** Quotes are strict: a stray one could swallow the rows after it. Trimming lets spaces stand around a quoted cell. */
function dialectFor(delimiter: string): typeof DIALECT & { delimiter: string } {
  return { ...DIALECT, delimiter, trim: delimiter !== '\t' };
}

/** Gives each row below the header that is not blank, with trimmed cells and the line on which it begins. */
export function forEachRow(text: string, header: Header, take: (cells: string[], line: number) => void): void {
  // Counted before they are parsed, so that a refusal is quick.
  let filledLines = 0;
  for (const _ of text.matchAll(/[^\s,;|"][^\r\n]*/g))
    if (++filledLines > MOST_LINES) throw new Failure(`The file has more than ${MOST_LINES} lines. Split it.`);

  // The parser's own count of lines is too high after a CRLF in quotes.
  let linesBefore = header.line - 1;
  const lineAfter = (emptyLines: unknown): number => linesBefore + Number(emptyLines) + 1;
  function on_record(cells: string[], { empty_lines }: InfoRecord): null {
    const [trimmed, line] = [cells.map((cell) => cell.trim()), lineAfter(empty_lines)];
    if (line > header.line && trimmed.some((cell) => cell !== '')) take(trimmed, line);
    linesBefore += 1 + (cells.join(' ').match(LINE_BREAK)?.length ?? 0);
    return null;
  }
  // It makes an error for every row that is shorter than the header, and their stack traces would take most of the time.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    parse(text.slice(header.offset), { ...dialectFor(header.delimiter), skip_empty_lines: true, on_record });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause = error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'a quote is never closed' : 'a quote is out of place';
    throw new Failure(
      `Line ${lineAfter(error.empty_lines)}: ${cause}. Put a cell that has quotes in quotes, and double those inside it.`,
    );
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}
