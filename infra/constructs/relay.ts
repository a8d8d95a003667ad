import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
import { giroFunction } from '../project.ts';
import type { LedgerStack } from '../stacks/ledger-stack.ts';
import type { Surroundings } from '../targets.ts';
import type { LaneAccess } from './lane-access.ts';
import { OutboxRelay } from './outbox-relay.ts';
import { allowOnTable } from './table-rights.ts';

export interface RelayProps extends Surroundings {
  /** The bank whose stream it reads. */
  ledger: LedgerStack;
  lanes: LaneAccess;
  topic: ITopic;
}

/** Turns one bank's stream into steps and events. It has no right to any bank's table. */
export class Relay extends OutboxRelay {
  constructor(scope: Construct, id: string, { settings, service, ledger, lanes, topic }: RelayProps) {
    super(scope, id, {
      ...giroFunction('relay', ledger.bank),
      service,
      table: ledger.table,
      failedBatches: ledger.failedBatches,
      newImage: { type: { S: ['transfer', 'receipt'] } },
      maxRecordAge: settings.streamRecordAge,
      environment: { ...lanes.environment, TOPIC_ARN: topic.topicArn },
    });
    lanes.allowOnEveryLane(this.role, 'SendMessage');
    allowOnTable(this.role, lanes.table, ['Query']);
    this.role.addToPrincipalPolicy(new PolicyStatement({ actions: ['sns:Publish'], resources: [topic.topicArn] }));
  }
}
