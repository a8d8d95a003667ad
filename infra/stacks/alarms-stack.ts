import { Alarm, type IMetric, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import type { Construct } from 'constructs';
import { qualifiedName } from '../../shared/deployment.ts';
import { ALARM_KINDS, type AlarmKind, type AlarmKindName } from '../alarm-kinds.ts';
import type { Settings } from '../targets.ts';
import { GiroStack } from './giro-stack.ts';

export interface Watch {
  kind: AlarmKindName;
  /** What it is about, such as `north-teller`. */
  subject: string;
  metric: IMetric;
  /** Leave a metric off the dashboard if it names a resource that a deploy may replace: the reference would block that. */
  hasGraph?: boolean;
}

/** What a construct needs in order to bring its own alarms. */
export interface Alarms {
  add(scope: Construct, watch: Watch): void;
}

/** The one topic that every alarm reports to. */
export class AlarmsStack extends GiroStack implements Alarms {
  /** Everything that has been added, for the dashboard. */
  readonly watches: (Watch & { alarmName: string })[] = [];
  private readonly topic: Topic;
  private readonly settings: Settings;

  constructor(scope: Construct, settings: Settings) {
    super(scope, 'alarms', { settings, description: "The topic of Giro's alarms" });
    this.settings = settings;
    // Not under the AWS-managed key, which CloudWatch may not use.
    this.topic = new Topic(this, 'Topic', { enforceSSL: true });
    // A policy of its own replaces the default one, which is what would have let CloudWatch publish.
    this.topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: ['sns:Publish'],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': this.account } },
      }),
    );
    if (settings.alarmEmail) this.topic.addSubscription(new EmailSubscription(settings.alarmEmail));
    this.addOutputs({ TopicArn: this.topic.topicArn });
  }

  add(scope: Construct, watch: Watch): void {
    const { meaning, ...rule }: AlarmKind = ALARM_KINDS[watch.kind];
    const alarmName = qualifiedName(this.settings.stage, `${watch.subject}-${watch.kind}`);
    new Alarm(scope, `${watch.subject}-${watch.kind}`, {
      alarmName,
      alarmDescription: `${meaning} Runbook: ${this.settings.runbookUrl}#${watch.kind}`,
      metric: watch.metric,
      evaluationPeriods: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      ...rule,
    }).addAlarmAction(new SnsAction(this.topic));
    this.watches.push({ ...watch, alarmName });
  }
}
