import type { Readable } from 'node:stream';
import { createTransport, type NodemailerError } from 'nodemailer';
import { withLogin, type Credentials, type MailServer } from './mail-server.ts';
import { faultOf } from './smtp-faults.ts';

export type Transport = ReturnType<typeof createTransport>;

/** @throws {DeliveryFault} */
export type Connect = <Result>(use: (transport: Transport) => Promise<Result>) => Promise<Result>;

interface Limits {
  maxConnections: number;
  maxRecipients: number;
}

/** A mail's `process`, if it has one, stands between the built message and the connection. */
function openPool(server: MailServer, login: Credentials | undefined, limits: Limits): Transport {
  const transport = createTransport({
    host: server.host,
    port: server.port,
    secure: server.tls === 'implicit',
    requireTLS: server.tls === 'required',
    ignoreTLS: server.tls === 'off',
    ...(login && { auth: 'pass' in login ? login : { type: 'OAuth2', ...login } }),
    pool: true,
    ...limits,
    // The gate's queue does the retrying.
    maxRequeues: 0,
    connectionTimeout: 20_000,
    dnsTimeout: 10_000,
    socketTimeout: 60_000,
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  transport.use('stream', ({ data, message }, done) => {
    const { process } = data as { process?: (message: Readable) => Readable };
    if (process) message.processFunc(process);
    done();
  });
  return transport;
}

/** Mails that are sent together share a few connections. Those close with the last mail, so a script can exit. */
export function createConnections(server: MailServer, limits: Limits): Connect {
  /** By access token, since a pool keeps the login that it began with. */
  const pools = new Map<string, { transport: Transport; users: number }>();

  async function withPool<Result>(
    login: Credentials | undefined,
    use: (transport: Transport) => Promise<Result>,
  ): Promise<Result> {
    const token = login && 'accessToken' in login ? login.accessToken : '';
    const pool = pools.get(token) ?? { transport: openPool(server, login, limits), users: 0 };
    pools.set(token, pool);
    pool.users++;
    try {
      return await use(pool.transport);
    } finally {
      if (--pool.users === 0) {
        pools.delete(token);
        pool.transport.close();
      }
    }
  }

  return (use) =>
    withLogin(
      server,
      (login) => withPool(login, use),
      (error) => (error as NodemailerError).code === 'EAUTH',
    ).catch((error: unknown) => {
      throw faultOf(error, server);
    });
}
