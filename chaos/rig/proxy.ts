import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** A TCP proxy on loopback that can be told to misbehave. */
export interface Proxy {
  port: number;
  /** Cuts every connection, and says whether there was one. */
  cut(): boolean;
  /** Calls back for each of the next replies that match. With `lose`, it cuts the connection in their place. */
  intercept(reply: RegExp, options: { times: number; lose: boolean }, happened: () => void): void;
  calm(): void;
  close(): void;
}

/** Connections take turns among the `targets`, which are loopback ports. */
export async function startProxy(targets: () => number[]): Promise<Proxy> {
  const clients = new Set<Socket>();
  let traps: { reply: RegExp; times: number; lose: boolean; happened(): void }[] = [];
  let turn = 0;

  function passes(chunk: Buffer): boolean {
    const trap = traps.find(({ reply }) => reply.test(chunk.toString('latin1')));
    if (!trap) return true;
    trap.happened();
    trap.times--;
    traps = traps.filter(({ times }) => times > 0);
    return !trap.lose;
  }

  const server = createServer({ noDelay: true }, (client) => {
    const ports = targets();
    const port = ports[turn++ % ports.length];
    if (port === undefined) return void client.destroy();
    const upstream = connect({ host: '127.0.0.1', port, noDelay: true });
    clients.add(client);
    client.on('error', () => {}).pipe(upstream);
    client.on('close', () => {
      clients.delete(client);
      upstream.destroy();
    });
    upstream.on('data', (chunk: Buffer) => (passes(chunk) ? client.write(chunk) : client.destroy()));
    upstream.on('error', () => {}).on('close', () => client.destroySoon());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function cut(): boolean {
    const any = clients.size > 0;
    for (const client of clients) client.destroy();
    return any;
  }

  return {
    port: (server.address() as AddressInfo).port,
    cut,
    intercept: (reply, options, happened) => void traps.push({ reply, ...options, happened }),
    calm: () => void (traps = []),
    close() {
      server.close();
      cut();
    },
  };
}
