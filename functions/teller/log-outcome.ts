import type { Logger } from '@aws-lambda-powertools/logger';
import type { SQSRecord } from 'aws-lambda';
import type { Outcome } from '../../shared/consumer/types.ts';
import { accountIdOf, type Decision } from '../../shared/ledger/saga.ts';
import type { Step } from '../../shared/ledger/transfer.ts';

export function logOutcome(logger: Logger, outcome: Outcome<Decision>, { messageId }: SQSRecord, step?: Step): void {
  const about = step ? { transferId: step.terms.id, step: step.kind, account: accountIdOf(step) } : {};
  if (outcome.status === 'parked') {
    logger.error('parked', { ...about, messageId, reason: outcome.reason });
  } else if (outcome.status === 'failed') {
    logger.warn('postponed', { ...about, messageId, error: outcome.error });
  } else if (outcome.status === 'committed' && outcome.result) {
    const decision = outcome.result;
    const reason = 'reason' in decision ? decision.reason : undefined;
    logger.info(decision.outcome, { ...about, reason, version: decision.entry?.account.version });
  } else {
    logger.info('repeated', about);
  }
}
