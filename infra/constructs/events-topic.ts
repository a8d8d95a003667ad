import { Fn } from 'aws-cdk-lib';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
import { topicExportName } from '../../shared/deployment.ts';

/** The topic of a stage's events, for another app in the same account and Region. */
export function eventsTopic(scope: Construct, stage: string): ITopic {
  return Topic.fromTopicArn(scope, `GiroEvents-${stage}`, Fn.importValue(topicExportName(stage)));
}
