// The API's wire formats. Validation, types and the OpenAPI document all come from these.
import * as z from 'zod';
import { AccountStatus, EntryKind } from '../ledger/account.ts';
import { AccountId, BankName, TransferId } from '../ledger/ids.ts';
import { Currency, DECIMAL } from '../ledger/money.ts';
import { DeclineReason, Priority, RejectReason, TransferState } from '../ledger/transfer.ts';

export const LARGEST_BODY_BYTES = 16 * 1024;
export const LONGEST_WAIT_SECONDS = 20;
export const MOST_BASKET_LINES = 20;

function text(longest: number): z.ZodString {
  // Half of a surrogate pair has no UTF-8 form, so it would not come back as it went in.
  return z
    .string()
    .max(longest, `must be at most ${longest} characters`)
    .refine((value) => !/\p{Surrogate}/u.test(value), 'must be well-formed Unicode');
}

function wholeNumber(least: number, most: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number(error).min(least, error).max(most, error));
}

function page<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodOptional<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().optional().describe('The `cursor` of the next page.') });
}

const Amount = z
  .string()
  .regex(/^-?\d+(\.\d+)?$/)
  .describe("A decimal in the currency's ISO 4217 digits.");
const Time = z.iso.datetime();
const Limit = wholeNumber(1, 100).default(50).describe('From 1 to 100. The default is 50.');

export const OpenAccountRequest = z.strictObject({ currency: Currency, name: text(70).optional() });

export const SetStatusRequest = z.strictObject({ status: AccountStatus });

export const TransferRequest = z.strictObject({
  to: AccountId,
  amount: z
    .string('must be a string, such as "12.30"')
    .regex(DECIMAL, 'must be a positive decimal, such as "12.30"')
    .describe('It may have fewer decimals than the currency, never more.'),
  currency: Currency,
  reference: text(140).optional(),
  priority: Priority.default('express'),
  expiresAt: z.iso
    .datetime({ offset: true, error: 'must be an RFC 3339 time with a zone, such as "2030-01-31T12:00:00Z"' })
    .transform((time) => new Date(time).toISOString())
    .pipe(z.iso.datetime('is out of range'))
    .optional()
    .describe('The default is 24 hours ahead, and the most is 7 days.'),
});

export const TransferHeaders = z.object({
  'idempotency-key': z
    .string('the Idempotency-Key header is required')
    .transform((key) => /^"((?:[^"\\]|\\["\\])*)"$/.exec(key)?.[1]?.replace(/\\(.)/g, '$1') ?? key)
    .pipe(z.string().regex(/^[ -~]{1,255}$/, 'must be 1 to 255 printable ASCII characters'))
    .describe('Quoted or bare. It is scoped to the paying account and holds for ever.'),
  prefer: z
    .string()
    .optional()
    .describe(`\`wait=N\` waits up to N seconds, ${LONGEST_WAIT_SECONDS} at most, for the end.`),
});

export const AccountsQuery = z.object({ limit: Limit, cursor: AccountId.optional() });

export const EntriesQuery = z.object({ limit: Limit, cursor: wholeNumber(1, Number.MAX_SAFE_INTEGER).optional() });

export const AccountQuery = z.object({
  consistency: z.enum(['eventual', 'strong']).default('eventual').describe('`strong` skips the cache.'),
  minVersion: wholeNumber(0, Number.MAX_SAFE_INTEGER).optional().describe('Skips a cached version below this one.'),
});

export const AccountView = z.object({
  id: AccountId,
  currency: Currency,
  balance: Amount,
  version: z.int(),
  status: AccountStatus,
  name: z.string().optional(),
});
export type AccountView = z.infer<typeof AccountView>;
export const AccountsView = page(AccountView);

export const EntryView = z.object({
  version: z.int(),
  kind: EntryKind,
  amount: Amount,
  balance: Amount,
  transferId: TransferId.optional(),
  at: Time,
});
export type EntryView = z.infer<typeof EntryView>;
export const EntriesView = page(EntryView);

export const TransferView = z.object({
  id: TransferId,
  from: AccountId,
  to: AccountId,
  amount: Amount,
  currency: Currency,
  reference: z.string().optional(),
  priority: Priority,
  expiresAt: Time,
  state: TransferState,
  reason: z.union([RejectReason, DeclineReason]).optional(),
  history: z.array(z.object({ state: TransferState, at: Time })),
});
export type TransferView = z.infer<typeof TransferView>;
export const TransfersView = page(TransferView);

export const TransfersQuery = z.object({
  limit: Limit,
  cursor: z
    .string()
    .regex(/^[\d:.TZ-]{24}_[a-z0-9-]{34,49}$/, "must be a page's `next`")
    .optional(),
});

export const TotalsQuery = z.object({ day: z.iso.date().optional().describe('A day in UTC. The default is today.') });

export const DailyTotal = z.object({
  bank: BankName,
  currency: Currency,
  settled: z.int().describe("These three count the bank's outgoing transfers that ended that day."),
  rejected: z.int(),
  refunded: z.int(),
  sent: Amount,
  received: Amount,
});
export type DailyTotal = z.infer<typeof DailyTotal>;
export const TotalsView = z.object({ day: z.iso.date(), items: z.array(DailyTotal) });

export const BanksView = z.object({ items: z.array(z.object({ name: BankName })) });

export const BasketLineId = z.uuid("must be a new UUID, since it is the payment's idempotency key").toLowerCase();
export const BasketLineRequest = TransferRequest.pick({
  to: true,
  amount: true,
  currency: true,
  reference: true,
}).extend({ from: AccountId });
export const BasketLine = BasketLineRequest.extend({ id: BasketLineId });
export type BasketLine = z.infer<typeof BasketLine>;
export const BasketView = z.strictObject({ lines: z.array(BasketLine).max(MOST_BASKET_LINES) });

export const SubmissionView = z.object({
  items: z.array(
    z.object({
      id: BasketLineId,
      transfer: TransferView.optional(),
      refusal: z.object({ code: z.string(), detail: z.string() }).optional(),
    }),
  ),
});

export const ActivityQuery = z.object({
  limit: Limit,
  day: z.iso.date().optional().describe('A day in UTC. The default is today, and a day is kept for two more.'),
});

export const ActivityView = z.object({
  day: z.iso.date(),
  activeAccounts: z
    .int()
    .nullable()
    .describe('An estimate of the accounts with an entry that day. Null while the cache is unavailable.'),
  busiest: z.array(z.object({ account: AccountId, entries: z.int() })),
});
