import { CfnOutput, Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { qualifiedName } from '../../shared/deployment.ts';
import type { Settings } from '../targets.ts';

export interface GiroStackProps {
  settings: Settings;
  description: string;
  holdsData?: boolean;
}

/** It names no account or Region, so it synthesizes with no credentials and deploys wherever the shell points. */
export class GiroStack extends Stack {
  constructor(scope: Construct, name: string, { settings, description, holdsData = false }: GiroStackProps) {
    super(scope, qualifiedName(settings.stage, name), {
      description,
      terminationProtection: holdsData && settings.retainData,
    });
  }

  protected addOutputs<Outputs extends Record<string, string>>(outputs: Outputs): void {
    for (const [name, value] of Object.entries(outputs)) new CfnOutput(this, name, { value });
  }
}
