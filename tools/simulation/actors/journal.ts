import { gunzipSync } from 'node:zlib';
import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { createJournalWriter } from '../../../functions/journal-writer/journal-writer.ts';
import { Journal } from '../../../shared/journal/journal.ts';
import { MOST_BUFFERED } from '../../../shared/journal/message.ts';
import { namedError } from '../../../shared/kit/testing/errors.ts';
import { recordingSource } from '../../../shared/kit/testing/index.ts';
import { deliver } from '../../../shared/kit/testing/simulator/lambda.ts';
import type { Outcome, Runtime } from '../../../shared/kit/testing/simulator/scheduler.ts';
import { demand } from '../../../shared/kit/testing/simulator/violation.ts';
import type { Around } from '../../../shared/kit/testing/stage/calls.ts';
import type { Message, Sent } from '../../../shared/kit/testing/stage/queue.ts';
import { type Change, isTransfer, type Stored, statesAtBirth, type Writer } from '../model/records.ts';
import type { Part } from '../part.ts';
import type { World } from '../world.ts';
import { LAYOUT } from './lanes.ts';

/** What the relays and the journal-writer are told. */
export const JOURNAL = {
  stage: LAYOUT.stage,
  topicArn: 'topic',
  journalQueueUrl: 'http://sqs/0/journal',
  bufferUrl: 'http://sqs/0/journal-buffer',
  mostBuffered: MOST_BUFFERED,
};
const BETWEEN_AUDITS_MS = 300_000;

interface Body {
  changes: {
    sequence?: string;
    kind: string;
    record?: string;
    detail?: string;
    before?: Stored;
    after?: Stored;
  }[];
  /** It is in the queue only for its events, or its notice of damage. */
  isJournaled?: boolean;
}

export interface JournalQueue extends Part {
  /** Breaks a rule unless a queue has taken the change, and the topic or a queue has taken its event. */
  checkRelayed(change: Change): void;
  /** Sends a heartbeat, as a restore does. Gives a way to ask whether the journal has all that is queued now. */
  catchUp(): () => boolean;
  isEmpty(): boolean;
}

/** The journal's queue and buffer, the real journal-writer, and a subscriber. Messages come twice and in any order. */
export function createJournal(world: World): JournalQueue {
  const { clock, chance, weather, scheduler, stage } = world;
  const strikes = weather.add({ 'bucket down': 0.1 });
  /** These three hold changes by their sequence numbers. */
  const [queued, leftToWriter, journaled] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const published = new Set<string>();
  /** By sequence number: who made each change that no function made. */
  const outsiders = new Map<string, Writer['outsider']>();
  /** The sequence numbers of the orders that the API stored. */
  const ordered = new Set<string>();
  const bodies = new Map<Sent, Body>();
  const bodyOf = ({ sent }: Message): Body => bodies.get(sent) as Body;
  const queue = stage.queue(JOURNAL.journalQueueUrl, { visibilityMs: 180_000, onAccept });
  const buffer = stage.queue(JOURNAL.bufferUrl, { visibilityMs: 30_000, onAccept });
  stage.topic.subscribers.push(
    stage.queue('subscriber', { onAccept: ({ sent }) => published.add(JSON.parse(sent.body).id) }),
  );
  /** By its record: what was in the buffer when a heartbeat was sent. */
  const heartbeats = new Map<string | undefined, Message[]>();
  /** A heartbeat may overtake what a writer held when it crashed. Only the messages' numbers show that. */
  const heldByCrashed: Set<string>[] = [];
  let [isWriting, held] = [false, new Set<string>()];

  const isInJournal = (message: Message): boolean =>
    bodyOf(message).changes.every(({ sequence }) => sequence === undefined || journaled.has(sequence));

  function onAccept(message: Message): void {
    bodies.set(message.sent, JSON.parse(message.sent.body));
    const { changes, isJournaled } = bodyOf(message);
    for (const { sequence = '', kind, record, detail } of changes) {
      (isJournaled ? leftToWriter : queued).add(sequence);
      if (kind !== 'damage') continue;
      demand(outsiders.get(sequence) !== 'restore', 'a repair is no damage', `${record}: ${detail}`);
      demand(outsiders.size > 0, 'no false alarms', `${record}: ${detail}`);
    }
  }

  function checkPublished(
    { sequence = '', before, after }: Partial<Pick<Change, 'sequence' | 'before' | 'after'>>,
    who: string,
  ): void {
    if (!isTransfer(after)) return;
    const isNews = isTransfer(before) ? after.state !== before.state : after.state === 'accepted';
    const news = !before && ordered.has(sequence) ? statesAtBirth(after) : isNews ? [after.state] : [];
    const lost = news.find((state) => !published.has(`${after.terms.id}-${state}`));
    demand(!lost, 'outbox', `${who} let go of ${after.pk} as ${lost}, which the topic did not take`);
  }

  function checkDone(message: Message): void {
    const { changes, isJournaled } = bodyOf(message);
    if (isJournaled) for (const change of changes) checkPublished(change.kind === 'write' ? change : {}, 'the queue');
    else demand(isInJournal(message), 'outbox', `a queue let go of ${message.id}, which the journal did not take`);
  }

  function checkHeartbeat({ changes }: Body): void {
    for (const message of heartbeats.get(changes[0]?.record) ?? [])
      demand(
        isInJournal(message) || heldByCrashed.some((ids) => ids.has(message.id)),
        'outbox',
        `a heartbeat overtook ${message.id}`,
      );
  }

  const watch: Around = async ({ operation, input }, proceed) => {
    if (operation === 'DeleteMessageBatch')
      for (const { ReceiptHandle } of input.Entries) [buffer.inFlight(ReceiptHandle) ?? []].flat().forEach(checkDone);
    if (operation !== 'PutObject') return proceed();
    if (strikes('bucket down')) throw namedError('SlowDown');
    const answer = await proceed();
    for (const line of gunzipSync(input.body).toString().trimEnd().split('\n'))
      journaled.add(JSON.parse(line).sequence);
    return answer;
  };

  function invoke(runtime: Runtime, event: SQSEvent): Promise<SQSBatchResponse> {
    const own = held;
    const noteHeld: Around = async (_, proceed) => {
      const answer = await proceed();
      for (const { MessageId } of answer?.Messages ?? []) own.add(MessageId);
      return answer;
    };
    const services = world.servicesOf(runtime, watch, noteHeld);
    return createJournalWriter({
      ...services,
      ...JOURNAL,
      journal: new Journal(services.bucket, runtime.clock),
      raiseAlarm: async () => undefined,
      source: recordingSource({ mostDeliveries: Number.POSITIVE_INFINITY }),
    })(event);
  }

  function runWriter(): void {
    // Seldom, as its batching window has it.
    if (!chance.happens(0.3)) return;
    [isWriting, held] = [true, new Set()];
    const batch = queue.visible().filter(() => chance.happens(0.9));
    function onEnd(done: Message[], { how }: Outcome<unknown>): void {
      isWriting = false;
      if (how !== 'returned') heldByCrashed.push(held);
      done.forEach(checkDone);
      done.map(bodyOf).forEach(checkHeartbeat);
    }
    deliver(scheduler, { name: 'journal-writer', queue, batch, invoke, onEnd });
  }

  /** It goes straight to the queue, so that the model sees nothing in a table but records. */
  function sendHeartbeat(): void {
    const record = `heartbeat#${heartbeats.size}/0`;
    heartbeats.set(record, [...buffer.messages]);
    const changes = [{ format: 1, bank: LAYOUT.banks[0], record, kind: 'heartbeat', at: clock.now() }];
    const MessageBody = JSON.stringify({ format: 1, sender: record, number: 1, changes, isPublished: true });
    queue.answer('SendMessage', { MessageBody });
  }

  const unwritten = (): Message[] =>
    [...queue.messages, ...buffer.messages].filter((each) => !bodyOf(each).isJournaled);
  let auditAtMs = clock.nowMs + BETWEEN_AUDITS_MS;
  function runAuditor(): void {
    auditAtMs = clock.nowMs + BETWEEN_AUDITS_MS;
    sendHeartbeat();
  }

  return {
    seeCommit({ writer: { outsider, caller }, changes }) {
      // Any other transfer in that commit is the bank's own doing, and was never accepted.
      const order = changes.find(({ after }) => isTransfer(after));
      if (caller && order) ordered.add(order.sequence);
      for (const { sequence } of outsider ? changes : []) outsiders.set(sequence, outsider);
    },
    checkRelayed(change) {
      const { sequence } = change;
      demand(
        queued.has(sequence),
        'outbox',
        `the stream moved past record-${sequence}, which the journal's queues did not take`,
      );
      if (!leftToWriter.has(sequence) && !outsiders.has(sequence)) checkPublished(change, 'the stream');
    },
    catchUp() {
      sendHeartbeat();
      const waiting = unwritten();
      return () => !unwritten().some((message) => waiting.includes(message));
    },
    isEmpty: () => unwritten().length === 0,
    moves: () => [
      ...(!isWriting && queue.messages.some(({ visibleAtMs }) => visibleAtMs <= clock.nowMs) ? [runWriter] : []),
      ...(buffer.messages.length > 0 && clock.nowMs >= auditAtMs ? [runAuditor] : []),
    ],
    futureTimes: () => (buffer.messages.length > 0 ? [auditAtMs] : []),
  };
}
