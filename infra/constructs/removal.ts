import { RemovalPolicy } from 'aws-cdk-lib';

/** Retained even if its first deploy fails: a rollback cannot delete a resource that has deletion protection. */
export function removalPolicy({ retainData }: { retainData: boolean }): RemovalPolicy {
  return retainData ? RemovalPolicy.RETAIN : RemovalPolicy.DESTROY;
}
