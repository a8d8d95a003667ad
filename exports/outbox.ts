// `giro/outbox`: for the handler of an `OutboxRelay`.
export { type Publication, publishAll } from '../shared/messaging/publish-all.ts';
export { type OutgoingMessage, sendAll } from '../shared/messaging/send-all.ts';
export { newImageOf } from '../shared/runtime/stream.ts';
