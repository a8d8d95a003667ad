import * as z from 'zod';
import { Step } from '../ledger/transfer.ts';

/** Raise this when older code would misread a message, and keep reading the earlier formats. */
const FORMAT = 1;
const Header = z.object({ format: z.literal(FORMAT) });

/** Reads a step from a message's JSON. */
export const StepMessage: z.ZodType<Step> = z.preprocess((json, context) => {
  if (!Header.safeParse(json).success)
    context.addIssue({ code: 'custom', path: ['format'], message: `must be ${FORMAT}` });
  return json;
}, Step);

export function stepBody(step: Step): string {
  return JSON.stringify({ format: FORMAT, ...z.encode(Step, step) });
}
