import type { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';

/** The reporter's replica. It lags the ledger, and nothing about money is decided from it. */
export interface ReportTable {
  dynamo: DynamoDBDocumentClient;
  name: string;
}
