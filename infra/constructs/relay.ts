import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
import { giroFunction } from '../project.ts';
import { type LedgerStack, queueUrlsOf } from '../stacks/ledger-stack.ts';
import type { Surroundings } from '../targets.ts';
import { OutboxRelay } from './outbox-relay.ts';

export interface RelayProps extends Surroundings {
  /** The bank whose stream it reads. */
  ledger: LedgerStack;
  /** The banks that it sends to, its own included. */
  destinations: LedgerStack[];
  topic: ITopic;
}

/** Turns one bank's stream into steps and events. It has no right to any table. */
export class Relay extends OutboxRelay {
  constructor(scope: Construct, id: string, { settings, service, ledger, destinations, topic }: RelayProps) {
    super(scope, id, {
      ...giroFunction('relay', ledger.bank),
      service,
      table: ledger.table,
      failedBatches: ledger.failedBatches,
      newImage: { type: { S: ['transfer', 'receipt'] } },
      maxRecordAge: settings.streamRecordAge,
      environment: { QUEUE_URLS: queueUrlsOf(scope, destinations), TOPIC_ARN: topic.topicArn, STAGE: settings.stage },
    });
    for (const { steps } of destinations) steps.allow(this.role, 'SendMessage');
    this.role.addToPrincipalPolicy(new PolicyStatement({ actions: ['sns:Publish'], resources: [topic.topicArn] }));
  }
}
