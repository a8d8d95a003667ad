import { fileURLToPath } from 'node:url';
import { App, CfnOutput, Stack } from 'aws-cdk-lib';
import { AttributeType, TableV2 } from 'aws-cdk-lib/aws-dynamodb';
import { eventsTopic, Service, WorkQueue } from 'giro/cdk';

const app = new App();
const stage: string = app.node.getContext('stage');
const stack = new Stack(app, `refunds-${stage}`);
const table = new TableV2(stack, 'Counts', { partitionKey: { name: 'pk', type: AttributeType.STRING } });
new CfnOutput(stack, 'TableName', { value: table.tableName });

const refunds = new WorkQueue(stack, 'Refunds', {
  service: new Service(stack, 'Service', { name: stack.stackName }),
  name: 'counter',
  subscription: { topic: eventsTopic(stack, stage), filter: { type: ['giro.transfer.refunded'] } },
});
const counter = refunds.addConsumer(stack, 'Counter', {
  entry: fileURLToPath(new URL('handler.ts', import.meta.url)),
  environment: { TABLE_NAME: table.tableName },
});
table.grantWriteData(counter.role);
