import { Stack } from 'aws-cdk-lib';
import { PolicyStatement, type Role } from 'aws-cdk-lib/aws-iam';
import { type IKey, Key } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';
import type { Settings } from '../targets.ts';

/** The team's key, if it has one. Without it, each service encrypts under a key of its own. */
export function ownKey(scope: Construct, { own }: Settings): IKey | undefined {
  return own.kmsKeyArn === undefined ? undefined : Key.fromKeyArn(scope, 'OwnKey', own.kmsKeyArn);
}

/** Only through the services that hold the ledger's data, so the right adds nothing to what the role may read there. */
export function grantOwnKey(role: Role, { own }: Settings): void {
  if (own.kmsKeyArn === undefined) return;
  const services = ['dynamodb', 'sqs', 's3'].map((service) => `${service}.${Stack.of(role).region}.amazonaws.com`);
  role.addToPrincipalPolicy(
    new PolicyStatement({
      actions: ['kms:Decrypt', 'kms:GenerateDataKey'],
      resources: [own.kmsKeyArn],
      conditions: { StringEquals: { 'kms:ViaService': services } },
    }),
  );
}
