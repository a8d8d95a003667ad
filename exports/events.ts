// `giro/events`: the format of the events on Giro's topic.
export { TransferEvent, type TransferEventType } from '../shared/events/transfer-event.ts';
