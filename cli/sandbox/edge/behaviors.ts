import { runInNewContext } from 'node:vm';
import {
  type CacheBehavior,
  type CachePolicyConfig,
  CloudFrontClient,
  type DefaultCacheBehavior,
  GetCachePolicyCommand,
  GetDistributionConfigCommand,
  GetFunctionCommand,
  GetOriginRequestPolicyCommand,
  GetResponseHeadersPolicyCommand,
  type Origin,
  type OriginRequestPolicyConfig,
  type ResponseHeadersPolicyConfig,
} from '@aws-sdk/client-cloudfront';

/** One cache behaviour of the deployed distribution, with everything that it refers to. */
export interface Behavior {
  matches(path: string): boolean;
  allowedMethods: string[];
  compress: boolean;
  origin: Origin;
  cachePolicy: CachePolicyConfig;
  originRequestPolicy?: OriginRequestPolicyConfig;
  responseHeaders: Record<string, string>;
  /** The path after the viewer-request function, if there is one. */
  rewrite(path: string): string;
}

/** In the order in which they are tried. The stand-in has no rules but these. */
export async function deployedBehaviors(distributionId: string): Promise<Behavior[]> {
  const cloudFront = new CloudFrontClient();
  const { DistributionConfig: config } = await cloudFront.send(
    new GetDistributionConfigCommand({ Id: distributionId }),
  );
  const behaviors = [...(config?.CacheBehaviors?.Items ?? []), config?.DefaultCacheBehavior as DefaultCacheBehavior];
  return Promise.all(behaviors.map((behavior) => resolve(cloudFront, behavior, config?.Origins?.Items ?? [])));
}

async function resolve(
  cloudFront: CloudFrontClient,
  behavior: Partial<CacheBehavior>,
  origins: Origin[],
): Promise<Behavior> {
  const { PathPattern = '*', CachePolicyId, OriginRequestPolicyId, ResponseHeadersPolicyId } = behavior;
  const functionName = behavior.FunctionAssociations?.Items?.find(
    ({ EventType }) => EventType === 'viewer-request',
  )?.FunctionARN?.split('/')[1];
  const [cache, originRequest, responseHeaders, viewerFunction] = await Promise.all([
    cloudFront.send(new GetCachePolicyCommand({ Id: CachePolicyId })),
    OriginRequestPolicyId
      ? cloudFront.send(new GetOriginRequestPolicyCommand({ Id: OriginRequestPolicyId }))
      : undefined,
    ResponseHeadersPolicyId
      ? cloudFront.send(new GetResponseHeadersPolicyCommand({ Id: ResponseHeadersPolicyId }))
      : undefined,
    functionName ? cloudFront.send(new GetFunctionCommand({ Name: functionName, Stage: 'LIVE' })) : undefined,
  ]);
  const pattern = new RegExp(
    `^/?${PathPattern.replace(/[^\w*?]/g, '\\$&')
      .replaceAll('?', '.')
      .replaceAll('*', '.*')}$`,
  );
  const handler =
    viewerFunction && runInNewContext(`${new TextDecoder().decode(viewerFunction.FunctionCode)}; handler`);
  return {
    matches: (path) => pattern.test(path),
    allowedMethods: behavior.AllowedMethods?.Items ?? ['GET', 'HEAD'],
    compress: behavior.Compress === true,
    origin: origins.find(({ Id }) => Id === behavior.TargetOriginId) as Origin,
    cachePolicy: cache.CachePolicy?.CachePolicyConfig as CachePolicyConfig,
    originRequestPolicy: originRequest?.OriginRequestPolicy?.OriginRequestPolicyConfig,
    responseHeaders: headersOf(responseHeaders?.ResponseHeadersPolicy?.ResponseHeadersPolicyConfig),
    rewrite: (uri) => (handler ? handler({ request: { uri } }).uri : uri),
  };
}

function headersOf(policy: ResponseHeadersPolicyConfig | undefined): Record<string, string> {
  const security = policy?.SecurityHeadersConfig;
  const headers = [
    ['content-security-policy', security?.ContentSecurityPolicy?.ContentSecurityPolicy],
    ['x-content-type-options', security?.ContentTypeOptions && 'nosniff'],
    ['x-frame-options', security?.FrameOptions?.FrameOption],
    ['referrer-policy', security?.ReferrerPolicy?.ReferrerPolicy],
    [
      'strict-transport-security',
      security?.StrictTransportSecurity && `max-age=${security.StrictTransportSecurity.AccessControlMaxAgeSec}`,
    ],
    ...(policy?.CustomHeadersConfig?.Items ?? []).map(({ Header, Value }) => [Header?.toLowerCase(), Value]),
  ];
  return Object.fromEntries(headers.filter(([, value]) => value));
}
