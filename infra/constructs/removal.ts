import { RemovalPolicy } from 'aws-cdk-lib';

/** A failed first deploy leaves nothing behind, as there is no data yet. */
export function removalPolicy({ retainData }: { retainData: boolean }): RemovalPolicy {
  return retainData ? RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE : RemovalPolicy.DESTROY;
}
