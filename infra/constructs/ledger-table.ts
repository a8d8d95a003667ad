import { AttributeType, BillingMode, ProjectionType, StreamViewType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';
import { OWNER_INDEX, UNFINISHED_INDEX } from '../../shared/store/keys.ts';
import type { Alarms } from '../stacks/alarms-stack.ts';
import { removalPolicy } from './removal.ts';

/** One bank's entries, transfers and receipts. It has no TTL: a receipt that expired would let a credit post twice. */
export class LedgerTable extends Table {
  constructor(
    scope: Construct,
    id: string,
    props: { bank: string; retainData: boolean; alarms: Alarms; encryptionKey?: IKey },
  ) {
    super(scope, id, {
      partitionKey: { name: 'pk', type: AttributeType.STRING },
      sortKey: { name: 'sk', type: AttributeType.NUMBER },
      billingMode: BillingMode.PAY_PER_REQUEST,
      // Changing this later would replace the stream, and lose the steps that are in it.
      stream: StreamViewType.NEW_AND_OLD_IMAGES,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      encryptionKey: props.encryptionKey,
      deletionProtection: props.retainData,
      removalPolicy: removalPolicy(props),
    });
    this.addGlobalSecondaryIndex({
      indexName: OWNER_INDEX.name,
      partitionKey: { name: OWNER_INDEX.partitionKey, type: AttributeType.STRING },
      sortKey: { name: OWNER_INDEX.sortKey, type: AttributeType.STRING },
      projectionType: ProjectionType.KEYS_ONLY,
    });
    this.addGlobalSecondaryIndex({
      indexName: UNFINISHED_INDEX.name,
      partitionKey: { name: UNFINISHED_INDEX.partitionKey, type: AttributeType.NUMBER },
      sortKey: { name: UNFINISHED_INDEX.sortKey, type: AttributeType.STRING },
      projectionType: ProjectionType.KEYS_ONLY,
    });

    const throttles = (subject: string, metricName: string, index?: { GlobalSecondaryIndexName: string }): void => {
      const metric = this.metric(metricName, {
        statistic: 'Sum',
        dimensionsMap: { TableName: this.tableName, ...index },
      });
      props.alarms.add(this, { kind: 'table-throttles', subject: `${props.bank}-${subject}`, metric });
    };
    throttles('reads', 'ReadThrottleEvents');
    throttles('writes', 'WriteThrottleEvents');
    // Every transfer writes this index, and a throttled index throttles its table.
    throttles('index', 'WriteThrottleEvents', { GlobalSecondaryIndexName: UNFINISHED_INDEX.name });
  }

  /** Grants just these actions, on the table or on one index. CDK's own grants cover every index and more actions. */
  allow(role: IRole, actions: string[], index?: { name: string }): void {
    role.addToPrincipalPolicy(
      new PolicyStatement({
        actions: actions.map((action) => `dynamodb:${action}`),
        resources: [index ? `${this.tableArn}/index/${index.name}` : this.tableArn],
      }),
    );
  }
}
