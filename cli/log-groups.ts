import { GetFunctionConfigurationCommand, LambdaClient } from '@aws-sdk/client-lambda';
import type { DeployedFunction } from './deployment.ts';

export async function logGroupOf({ lambdaName }: DeployedFunction): Promise<string> {
  const { LoggingConfig } = await new LambdaClient().send(
    new GetFunctionConfigurationCommand({ FunctionName: lambdaName }),
  );
  return LoggingConfig?.LogGroup ?? `/aws/lambda/${lambdaName}`;
}
