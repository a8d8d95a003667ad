import type { ISecurityGroup, IVpc } from 'aws-cdk-lib/aws-ec2';
import { PolicyStatement, type Role } from 'aws-cdk-lib/aws-iam';
import { exempt } from './exempt.ts';

/** What a function needs in order to use the cache. In the network, it can reach only that and DynamoDB. */
export interface CacheAccess {
  environment: Record<string, string>;
  network?: { vpc: IVpc; securityGroups: ISecurityGroup[] };
  rights?: PolicyStatement;
}

const NETWORK_ACTIONS = [
  'ec2:CreateNetworkInterface',
  'ec2:DeleteNetworkInterface',
  'ec2:DescribeNetworkInterfaces',
  'ec2:DescribeSubnets',
  'ec2:AssignPrivateIpAddresses',
  'ec2:UnassignPrivateIpAddresses',
];

export function grantCacheAccess(role: Role, { network, rights }: CacheAccess): void {
  if (rights) role.addToPrincipalPolicy(rights);
  if (network === undefined) return;
  role.addToPrincipalPolicy(new PolicyStatement({ actions: NETWORK_ACTIONS, resources: ['*'] }));
  exempt(
    role.node.findChild('DefaultPolicy'),
    'IAM5[Resource::*]',
    'Lambda needs these on every resource in order to join a VPC.',
  );
}
