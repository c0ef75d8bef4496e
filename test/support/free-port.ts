import { createServer, type AddressInfo } from 'node:net';

let nextPort = 10_000 + Math.floor(Math.random() * 20_000);

/**
 * A loopback port that nothing listens on. It lies below the range that the system hands out by itself,
 * so no other socket takes it while a server is restarting.
 */
export async function freePort(): Promise<number> {
  const server = createServer();
  const bound = await new Promise((resolve) => {
    server.once('error', () => resolve(false)).listen(nextPort++, '127.0.0.1', () => resolve(true));
  });
  if (!bound) return freePort();
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}
