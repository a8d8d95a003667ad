import type { APIGatewayProxyEventV2, APIGatewayProxyEventV2WithJWTAuthorizer } from 'aws-lambda';
import type { ZodType } from 'zod';
import type { Caller } from '../ledger/access.ts';
import { describeIssues } from '../runtime/issues.ts';
import { callerOf } from './caller.ts';
import { Problem } from './problems.ts';
import type { Route } from './routes.ts';
import { LARGEST_BODY_BYTES } from './schemas.ts';
import type { TokenRules } from './token-rules.ts';

export function readCaller({ requestContext }: APIGatewayProxyEventV2, rules: TokenRules): Caller {
  const { authorizer } = requestContext as Partial<APIGatewayProxyEventV2WithJWTAuthorizer['requestContext']>;
  return callerOf(rules, authorizer?.jwt.claims);
}

/** Everything that a route declares, validated. */
export function readRequest(route: Route, event: APIGatewayProxyEventV2): Record<string, unknown> {
  return {
    params: route.params && validated(route.params, event.pathParameters ?? {}),
    query: route.query && validated(route.query, event.queryStringParameters ?? {}),
    body: route.body && validated(route.body, jsonBody(event)),
    headers: route.headers && validated(route.headers, event.headers),
  };
}

function validated(schema: ZodType, value: unknown): unknown {
  const result = schema.safeParse(value);
  if (!result.success) throw new Problem('invalid_request', describeIssues(result.error));
  return result.data;
}

function jsonBody({ body = '', isBase64Encoded }: APIGatewayProxyEventV2): unknown {
  const bytes = Buffer.from(body, isBase64Encoded ? 'base64' : 'utf8');
  if (bytes.length > LARGEST_BODY_BYTES)
    throw new Problem('body_too_large', `the body is over ${LARGEST_BODY_BYTES} bytes`);
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    throw new Problem('invalid_json', `the body must be JSON in UTF-8: ${(error as Error).message}`);
  }
}
