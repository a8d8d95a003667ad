import * as z from 'zod';
import { describeIssues } from './issues.ts';

/** A variable that holds JSON. */
export function json<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>, string> {
  return z.string().transform((text): z.output<Schema> => schema.parse(JSON.parse(text)));
}

/** Fails at start-up, naming the variable, and not in the middle of a transfer. */
export function readEnvironment<Shape extends z.ZodRawShape>(shape: Shape): z.output<z.ZodObject<Shape>> {
  const result = z.object(shape).safeParse(process.env);
  if (!result.success) throw new Error(`bad environment: ${describeIssues(result.error)}`);
  return result.data;
}
