import { Problem } from '../../shared/http/problems.ts';
import { OPERATOR_GROUP } from '../../shared/http/routes.ts';
import type { Caller } from '../../shared/ledger/access.ts';

/** The gateway has checked the token's signature, issuer, audience and expiry. It lets ID tokens through too. */
export function callerOf(claims: Record<string, unknown> = {}): Caller {
  if (claims.token_use !== 'access' || typeof claims.sub !== 'string' || claims.sub === '') {
    throw new Problem('unauthorized', 'an access token is required; an ID token will not do', {
      'www-authenticate': 'Bearer',
    });
  }
  return { id: claims.sub, isOperator: groupsIn(claims['cognito:groups']).includes(OPERATOR_GROUP) };
}

/** The gateway flattens a list into one string: "[operators auditors]". */
function groupsIn(claim: unknown): unknown[] {
  if (Array.isArray(claim)) return claim;
  return typeof claim === 'string' ? claim.replace(/^\[(.*)\]$/, '$1').split(' ') : [];
}
