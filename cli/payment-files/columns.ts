import { Failure } from '../../shared/runtime/failure.ts';
import { columnKey, findHeader, type Header } from '../csv/table.ts';

export const FIELDS = ['id', 'from', 'to', 'amount', 'currency', 'reference'] as const;
export type Field = (typeof FIELDS)[number];

export interface Layout {
  header: Header;
  /** The positions of the cells that make each field. Empty for a field that the file may lack, and does. */
  positions: Record<Field, number[]>;
  ignored: string[];
}

/** `mappings` are such as `to=bank+account`: a field, and the columns that are joined to make it. */
export function layoutOf(text: string, mappings: string[], optional: Field[]): Layout {
  const mapped = new Map(mappings.map(parseMapping));
  const namesOf = (field: Field): string[] => mapped.get(field) ?? [field];
  const wanted = FIELDS.flatMap(namesOf).map(columnKey);
  const header = findHeader(text, (names) => wanted.filter((key) => names.map(columnKey).includes(key)).length);
  const keys = header.names.map(columnKey);

  function positionsOf(field: Field, name: string): number[] {
    const found = keys.flatMap((key, position) => (key === columnKey(name) ? [position] : []));
    if (found.length > 1) throw new Failure(`Line ${header.line}: the header has "${name}" twice.`);
    if (found.length === 1 || (optional.includes(field) && !mapped.has(field))) return found;
    const seen =
      header.names.length > 0
        ? `Line ${header.line} has: ${header.names.join(', ').slice(0, 300)}.`
        : 'It has no header.';
    const cure = field === 'currency' ? ', or give one with --currency CODE' : '';
    throw new Failure(`The file has no column "${name}". ${seen} Name another with --column ${field}=NAME${cure}.`);
  }

  const positions = Object.fromEntries(
    FIELDS.map((field) => [field, namesOf(field).flatMap((name) => positionsOf(field, name))]),
  ) as Layout['positions'];
  const used = Object.values(positions).flat();
  return {
    header,
    positions,
    ignored: header.names.filter((name, position) => name !== '' && !used.includes(position)),
  };
}

function parseMapping(mapping: string): [Field, string[]] {
  const [, field, names] = /^(\w+)=(.+)$/s.exec(mapping) ?? [];
  const known = FIELDS.find((each) => each === field);
  if (known === undefined || names === undefined)
    throw new Failure(`--column takes FIELD=NAME, and not "${mapping}". The fields are: ${FIELDS.join(', ')}.`);
  return [known, names.split('+')];
}
