import type { Construct } from 'constructs';
import { serviceName } from '../../shared/deployment.ts';
import { Service } from '../constructs/service.ts';
import type { Settings } from '../targets.ts';
import { GiroStack } from './giro-stack.ts';

/** The one topic that every alarm reports to. */
export class AlarmsStack extends GiroStack {
  readonly service: Service;

  constructor(scope: Construct, settings: Settings) {
    super(scope, 'alarms', { settings, description: "The topic of Giro's alarms" });
    const { stage, own } = settings;
    this.service = new Service(this, 'Service', { ...settings, name: serviceName(stage), kmsKeyArn: own.kmsKeyArn });
    this.addOutputs({ TopicArn: this.service.alarmTopic.topicArn });
  }
}
