import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type FunctionKind, functionName } from '../shared/deployment.ts';

export const PROJECT_ROOT = fileURLToPath(new URL('..', import.meta.url));

export function entryOf(kind: FunctionKind): string {
  return join(PROJECT_ROOT, 'functions', kind, 'handler.ts');
}

/** The name and code of one of Giro's own functions. `bank` is for those that each bank has a copy of. */
export function giroFunction(kind: FunctionKind, bank?: string): { name: string; entry: string } {
  return { name: functionName(kind, bank), entry: entryOf(kind) };
}
