import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { Failure } from '../../shared/runtime/failure.ts';
import { LOOPBACK } from './environment.ts';

/** Gives the server's URL. Port 0 takes any free port. */
export async function listen(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'is taken' : 'cannot be used';
    throw new Failure(`Port ${port} ${cause}. Free it, or choose another with: npx giro up --port PORT`);
  }
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}

/** Holds a port for another program, which can listen on it once it is released. */
export async function reservePort(port: number): Promise<{ url: string; release(): void }> {
  const placeholder = createServer((socket) => socket.destroy());
  return { url: await listen(placeholder, port), release: () => placeholder.close() };
}

/** With 0, every part takes any free port. */
export function portAfter(port: number, offset: number): number {
  return port === 0 ? 0 : port + offset;
}
