import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';

/** Grants just these actions, on the table or on one index. CDK's own grants cover every index and more actions. */
export function allowOnTable(role: IRole, table: ITable, actions: string[], index?: { name: string }): void {
  role.addToPrincipalPolicy(
    new PolicyStatement({
      actions: actions.map((action) => `dynamodb:${action}`),
      resources: [index ? `${table.tableArn}/index/${index.name}` : table.tableArn],
    }),
  );
}
