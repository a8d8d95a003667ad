import type { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';

/** One bank's table. Everything in `store/` takes one, so no call can span two banks. */
export interface BankTable {
  dynamo: DynamoDBDocumentClient;
  name: string;
}

export function bankTables(dynamo: DynamoDBDocumentClient, tableNames: Record<string, string>): Map<string, BankTable> {
  return new Map(Object.entries(tableNames).map(([bank, name]) => [bank, { dynamo, name }]));
}
