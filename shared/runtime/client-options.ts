/** By default the SDK waits for ever, and one hung socket would use up a function's whole time. */
export const CLIENT_OPTIONS = {
  requestHandler: { connectionTimeout: 2000, requestTimeout: 5000, throwOnRequestTimeout: true },
} as const;
