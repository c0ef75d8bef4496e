import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

interface TrapOptions {
  times: number;
  /** Cuts the connection in place of the reply. */
  lose: boolean;
  /** Only on a connection whose client has sent this. */
  after?: string;
}

/** A TCP proxy on loopback that can be told to misbehave. */
export interface Proxy {
  port: number;
  /** Cuts every connection, and says whether there was one. */
  cut(): boolean;
  /** Calls back for each of the next replies that match. */
  intercept(reply: RegExp, options: TrapOptions, happened: () => void): void;
  calm(): void;
  close(): void;
}

/** Connections take turns among the `targets`, which are loopback ports. */
export async function startProxy(targets: () => number[]): Promise<Proxy> {
  const clients = new Set<Socket>();
  let traps: (TrapOptions & { reply: RegExp; armed: WeakSet<Socket>; happened(): void })[] = [];
  let turn = 0;

  function passes(chunk: Buffer, client: Socket): boolean {
    const trap = traps.find(
      ({ reply, after, armed }) => (!after || armed.has(client)) && reply.test(chunk.toString('latin1')),
    );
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
    client.on('data', (chunk: Buffer) => {
      for (const { after, armed } of traps) if (after && chunk.includes(after)) armed.add(client);
    });
    client.on('close', () => {
      clients.delete(client);
      upstream.destroy();
    });
    upstream.on('data', (chunk: Buffer) => (passes(chunk, client) ? client.write(chunk) : client.destroy()));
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
    intercept: (reply, options, happened) =>
      void traps.push({ reply, ...options, armed: new WeakSet(), happened }),
    calm: () => void (traps = []),
    close() {
      server.close();
      cut();
    },
  };
}
