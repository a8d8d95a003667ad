import { Cluster } from 'iovalkey';

const CONNECT_TIMEOUT_MS = 3000;

export interface Endpoint {
  /** `rediss://user@host:port`, or `redis://` for no TLS. */
  url: string;
  /** Asked anew for each connection. By default, the password in the URL. */
  password?(): Promise<string>;
  /** For a single node behind a forwarded port, which announces an address that only its own network knows. */
  isForwarded?: boolean;
}

/** One connection that never mends itself: the library would do that on a timer, and with a token that has expired. */
export async function connect({ url, password, isForwarded }: Endpoint): Promise<Cluster> {
  const address = new URL(url);
  const node = { host: address.hostname, port: Number(address.port) };
  const cluster = new Cluster([node], {
    natMap: isForwarded ? () => node : undefined,
    lazyConnect: true,
    enableReadyCheck: false,
    enableOfflineQueue: false,
    clusterRetryStrategy: () => null,
    retryDelayOnFailover: 0,
    retryDelayOnClusterDown: 0,
    slotsRefreshTimeout: CONNECT_TIMEOUT_MS,
    // The certificate is for the name, so the name must not be swapped for an address.
    dnsLookup: (hostname, found) => found(null, hostname),
    redisOptions: {
      username: decodeURIComponent(address.username),
      password: (await password?.()) ?? decodeURIComponent(address.password),
      tls: address.protocol === 'rediss:' ? {} : undefined,
      connectTimeout: CONNECT_TIMEOUT_MS,
      // This waits for the sign-in's answer. Without it, commands are sent whether or not that succeeds.
      enableReadyCheck: true,
    },
  });
  // The library's own error only says that no node answered. This keeps the cause, such as WRONGPASS.
  let cause: Error | undefined;
  cluster.on('error', () => undefined).on('node error', (error: Error) => (cause ??= error));
  try {
    await cluster.connect();
    return cluster;
  } catch (error) {
    cluster.disconnect();
    throw cause ?? error;
  }
}
