import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { listen } from './ports.ts';
import { INSTANCE_PATH } from './state.ts';

// Longer than any client keeps an idle connection, so that the client is always the one to close it.
const KEEP_ALIVE_MS = 600_000;
const UPSTREAM_IDLE_MS = 30_000;

/** Gives the emulator's HTTP API an address of its own, with `/v1` at its root as on AWS. It only passes bytes. */
export interface Gateway {
  url: string;
  forwardTo(upstreamUrl: string): void;
  close(): void;
}

export async function startGateway(port: number, instance: string): Promise<Gateway> {
  const agent = new Agent({ keepAlive: true, timeout: UPSTREAM_IDLE_MS });
  let upstream: URL | undefined;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (incoming, outgoing) => {
    if (incoming.url === INSTANCE_PATH) outgoing.end(instance);
    else if (upstream === undefined) outgoing.writeHead(503).end('The sandbox is starting.\n');
    else forward(upstream, agent, incoming, outgoing);
  });
  return {
    url: await listen(server, port),
    forwardTo(upstreamUrl) {
      upstream = new URL(upstreamUrl);
    },
    close() {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}

function forward(upstream: URL, agent: Agent, incoming: IncomingMessage, outgoing: ServerResponse): void {
  const { connection: _ownHop, ...headers } = incoming.headers;
  const options = {
    agent,
    method: incoming.method,
    path: upstream.pathname + incoming.url,
    headers: { ...headers, host: upstream.host },
  };
  const forwarded = request(upstream, options, (answer) => {
    const { connection: _upstreamHop, ...answerHeaders } = answer.headers;
    answer.on('error', () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode ?? 502, answerHeaders));
  });
  forwarded.on('error', () =>
    outgoing.headersSent ? outgoing.destroy() : outgoing.writeHead(502).end('The emulator did not answer.\n'),
  );
  incoming.on('error', () => forwarded.destroy()).pipe(forwarded);
}
