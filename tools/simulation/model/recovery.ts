import { demand } from '../../../shared/kit/testing/simulator/violation.ts';
import type { DamageLog } from './damage-log.ts';
import type { Ledgers } from './ledgers.ts';
import {
  type Change,
  type Commit,
  isEntry,
  isTransfer,
  type Model,
  nameOf,
  type Stored,
  type StoredEntry,
  type StoredTransfer,
  type Unfinished,
  type Writer,
} from './records.ts';
import { type Decided, judgeRecovered } from './recovered.ts';

/** What a feature adds to the judging of a damaged run. */
export interface RecoveryRules {
  /** A transfer waits for its payer if one feature says so, and none denies it. */
  rests?(transfer: StoredTransfer): boolean | undefined;
  /** Whether this write lets its payer's money go. */
  isPayment?(transfer: StoredTransfer, before: StoredTransfer | undefined, writer: Writer): boolean;
  /** Whether a restore may name it as unauthorized, though this model has not seen that. */
  mayBeReported?(transfer: StoredTransfer): boolean;
  /** Whether the account, as it was truly set, may not be debited. */
  mayOnlyReceive?(accountId: string): boolean;
  /** `sums` has each account's settled transfers, added up. */
  judgeEnd?(items: Stored[], sums: Map<string, bigint>): void;
}

const UNFINISHED_STATES = ['accepted', 'debited', 'held', 'captured'];

/**
 * The judge of a run in which the tables are damaged. No rule can hold of every commit on a damaged table,
 * so it remembers what was decided and by whom, and judges the tables at the end.
 */
export class Recovery implements Model {
  readonly rules: RecoveryRules[] = [];
  readonly damage: DamageLog;
  private readonly ledgers: Ledgers;
  private readonly decided: Decided = {
    accounts: new Map(),
    answers: new Set(),
    written: new Map(),
    disturbed: new Set(),
    unauthorized: new Map(),
    reported: new Set(),
  };
  /** By transfer and fingerprint: who placed each of the orders that took its id. */
  private readonly orderers = new Map<string, string | undefined>();
  private readonly states = new Map<string, string | undefined>();
  private readonly underWay = new Map<string, Unfinished>();

  constructor(ledgers: Ledgers, damage: DamageLog) {
    this.ledgers = ledgers;
    this.damage = damage;
  }

  answered(_reference: string, transferId: string): void {
    this.decided.answers.add(transferId);
  }

  /** A restore has named it as a payment that had no authority. */
  wasReported(id: string): void {
    this.decided.reported.add(id);
    const transfer = this.ledgers.transfer(id);
    const isExcused = !transfer || this.rules.some((rules) => rules.mayBeReported?.(transfer));
    demand(this.decided.unauthorized.has(id) || isExcused, 'no false alarms', `${id} had authority`);
  }

  committed(commit: Commit): void {
    this.damage.see(commit);
    for (const change of commit.changes) {
      if (change.after && !commit.writer.outsider) this.seeWrite(commit, change.after, change.before);
      if (change.key.pk.startsWith('transfer#')) this.seeProgress(change);
    }
  }

  stateOf(id: string): string | undefined {
    return this.states.get(id);
  }

  unfinished(): Unfinished[] {
    return [...this.underWay.values()];
  }

  judgeEnd(): void {
    judgeRecovered(this.ledgers, this.decided, this.rules);
  }

  private seeWrite({ bank, writer }: Commit, item: Stored, before?: Stored): void {
    const { written, disturbed, accounts } = this.decided;
    const key = `${bank} ${nameOf(item)}`;
    const accountIds = isEntry(item) ? [item.account.id] : [item.terms.from, item.terms.to];
    const isMended = writer.mendedAtStart === this.damage.done;
    if (!isMended) for (const id of accountIds) disturbed.add(id);
    written.set(key, { bank, item, accountIds });

    // What has begun may go on.
    const stoppable = isEntry(item) || !before ? accountIds.at(item.type === 'receipt' ? 1 : 0) : undefined;
    const isStopped = stoppable && this.damage.wasStopped(writer, bank, stoppable);
    demand(!isStopped, 'a quarantine holds', `${key} was written for a stopped account`);

    if (isEntry(item)) this.seeEntry(item, writer);
    if (!isTransfer(item)) return;
    const earlier = [before].find(isTransfer);
    const { id, from } = item.terms;
    if (this.rules.some((rules) => rules.isPayment?.(item, earlier, writer))) this.seePayment(id, from);
    if (!before) this.orderers.set(`${id} ${item.fingerprint}`, writer.caller?.id);
    if (item.debitedAt && !earlier?.debitedAt && isMended) {
      const [orderer, owner] = [this.orderers.get(`${id} ${item.fingerprint}`), accounts.get(from)?.owner];
      const isTheft = orderer === 'mallory' && owner !== undefined && owner !== orderer;
      demand(!isTheft, 'owners after a restore', `${owner} paid for ${orderer}`);
    }
  }

  private seeEntry(entry: StoredEntry, { caller }: Writer): void {
    const { kind, by, transferId = '', account } = entry;
    const { id, owner, currency, status } = account;
    if (kind === 'debit' || kind === 'hold') this.seePayment(transferId, id, entry);
    if (!caller) return;
    const truth = this.decided.accounts.get(id) ?? { owner, currency, isFrozen: false };
    this.decided.accounts.set(id, truth);
    if (kind === 'reassignment') Object.assign(truth, { owner, isFrozen: true });
    if (kind === 'status' && status === 'frozen') truth.isFrozen = true;
    // An operator lifts only a freeze that they can see, and then the entry names them.
    if (kind === 'status' && status === 'open' && caller.isOperator && by) truth.isFrozen = false;
  }

  /** One that only lost a race with a freeze that is there to see need not be reported. */
  private seePayment(id: string, payer: string, debit?: StoredEntry): void {
    const { accounts, unauthorized } = this.decided;
    const truth = accounts.get(payer);
    if (!truth) return;
    const shown = debit?.account ?? this.ledgers.account(payer);
    const isStranger = shown !== undefined && shown.owner !== truth.owner;
    const isBarred = debit !== undefined && (isStranger || this.rules.some((rules) => rules.mayOnlyReceive?.(payer)));
    const needsReport = isBarred || (truth.isFrozen && shown?.status === 'open');
    // Money that was only set aside without authority is judged anew when its true owner lets it go.
    const stillNeeds = (debit !== undefined || isStranger) && unauthorized.get(id) === true;
    if (truth.isFrozen || isStranger || isBarred || unauthorized.has(id))
      unauthorized.set(id, needsReport || stillNeeds);
  }

  private seeProgress({ key, after }: Change): void {
    const [id, transfer] = [key.pk.replace('transfer#', ''), [after].find(isTransfer)];
    this.states.set(id, transfer?.state);
    this.underWay.delete(id);
    if (!transfer || !UNFINISHED_STATES.includes(transfer.state)) return;
    const opinions = this.rules.map((rules) => rules.rests?.(transfer));
    const restsUntilMs =
      opinions.includes(true) && !opinions.includes(false) ? Date.parse(transfer.terms.expiresAt) : 0;
    this.underWay.set(id, { id, state: transfer.state, restsUntilMs });
  }
}
