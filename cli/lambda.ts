import {
  type EventSourceMappingConfiguration,
  GetFunctionConfigurationCommand,
  InvokeCommand,
  LambdaClient,
  ListEventSourceMappingsCommand,
  UpdateEventSourceMappingCommand,
} from '@aws-sdk/client-lambda';
import type { DeployedFunction } from './deployment.ts';
import { Failure } from './failure.ts';

export async function logGroupOf({ lambdaName }: DeployedFunction): Promise<string> {
  const { LoggingConfig } = await new LambdaClient().send(
    new GetFunctionConfigurationCommand({ FunctionName: lambdaName }),
  );
  return LoggingConfig?.LogGroup ?? `/aws/lambda/${lambdaName}`;
}

/** Runs the deployed function and gives its result. */
export async function invokeDeployed<Result>({ name, lambdaName }: DeployedFunction, event: unknown): Promise<Result> {
  const { FunctionError, Payload } = await new LambdaClient().send(
    new InvokeCommand({ FunctionName: lambdaName, Payload: JSON.stringify(event) }),
  );
  const result = JSON.parse(Payload?.transformToString() || 'null');
  if (FunctionError) throw new Failure(`${name} failed: ${result?.errorMessage}`);
  return result;
}

async function mappingsOf({ lambdaName }: DeployedFunction): Promise<EventSourceMappingConfiguration[]> {
  const { EventSourceMappings = [] } = await new LambdaClient().send(
    new ListEventSourceMappingsCommand({ FunctionName: lambdaName }),
  );
  return EventSourceMappings;
}

export async function isPaused(deployed: DeployedFunction): Promise<boolean> {
  return (await mappingsOf(deployed)).some(({ State }) => State?.startsWith('Disabl'));
}

/** Stops or resumes the delivery of a function's queue or stream. What arrives meanwhile waits there. */
export async function setPaused(deployed: DeployedFunction, paused: boolean): Promise<void> {
  for (const { UUID } of await mappingsOf(deployed)) {
    await new LambdaClient().send(new UpdateEventSourceMappingCommand({ UUID, Enabled: !paused }));
  }
}
