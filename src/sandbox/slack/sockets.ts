import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import { timerMs } from '../changes.ts';
import { parseJson } from './parse-json.ts';
import { APP } from './settings.ts';
import type { Workspace } from './workspace.ts';

const MAX_SOCKETS = 10;
const GRACE_MS = 10_000;
const GOODBYE_MS = 500;

export interface Sockets {
  /** The sockets that can be sent a payload, oldest first. */
  open: WebSocket[];
  /** Whether new sockets are refused. */
  blocked: boolean;
  /** A URL that opens one socket. */
  newUrl(): string;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  /** Resolves with the acknowledgement's payload. Sockets take turns unless `index` names one. */
  send(envelope: Record<string, unknown>, signal: AbortSignal, index?: number): Promise<unknown>;
  disconnect(reason: string): void;
  drop(): void;
  /** Sends a close frame first, so that a client that is shutting down logs no error. */
  close(): Promise<void>;
}

interface AwaitedAck {
  socket: WebSocket;
  resolve(payload: unknown): void;
  reject(reason: Error): void;
}

export function createSockets(workspace: Workspace): Sockets {
  const server = new WebSocketServer({ noServer: true });
  const tickets = new Set<string>();
  const awaited = new Map<unknown, AwaitedAck>();
  const open: WebSocket[] = [];
  /** Sockets that were warned of a disconnect. They are used only while no other is open. */
  const leaving = new Set<WebSocket>();
  const turns = new Map<unknown, number>();

  function welcome(socket: WebSocket): void {
    const pings = setInterval(
      () => socket.ping('Ping from the sandbox'),
      timerMs(workspace.timing.pingMs),
    ).unref();
    socket.on('error', () => socket.terminate());
    socket.on('close', () => {
      clearInterval(pings);
      leaving.delete(socket);
      if (open.includes(socket)) open.splice(open.indexOf(socket), 1);
      workspace.changes.announce();
      for (const ack of awaited.values())
        if (ack.socket === socket) ack.reject(new Error('its socket closed'));
    });
    socket.on('message', (data: Buffer) => {
      const ack = parseJson(data.toString()) as { envelope_id?: unknown; payload?: unknown } | null;
      awaited.get(ack?.envelope_id)?.resolve(ack?.payload);
    });
    open.push(socket);
    const debug_info = { host: 'sandbox', approximate_connection_time: 18_060 };
    const hello = { type: 'hello', num_connections: open.length, connection_info: { app_id: APP.id } };
    socket.send(JSON.stringify({ ...hello, debug_info }));
    workspace.changes.announce();
  }

  const sockets: Sockets = {
    open,
    blocked: false,
    newUrl() {
      const path = `/link/?ticket=${randomUUID()}`;
      tickets.add(path);
      return `${workspace.origin.replace('http', 'ws')}${path}`;
    },
    upgrade(request, socket, head) {
      const admitted = tickets.delete(request.url?.split('&')[0] ?? '') && open.length < MAX_SOCKETS;
      if (admitted && !sockets.blocked) server.handleUpgrade(request, socket, head, welcome);
      else socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    },
    send(envelope, signal, index) {
      // Each envelope type has its own turn, so that events between two clicks cannot keep the clicks on one socket.
      const turn = turns.get(envelope.type) ?? 0;
      turns.set(envelope.type, turn + 1);
      const socket = open.length > 0 ? open[index ?? turn % open.length] : [...leaving].at(-1);
      if (!socket) return Promise.reject(new Error('no socket is open'));
      const id = randomUUID();
      return new Promise((resolve, reject) => {
        awaited.set(id, { socket, resolve, reject });
        signal.addEventListener('abort', () => reject(signal.reason));
        socket.send(JSON.stringify({ envelope_id: id, ...envelope }));
      }).finally(() => awaited.delete(id));
    },
    disconnect(reason) {
      for (const socket of open.splice(0)) {
        if (reason === 'warning') leaving.add(socket);
        socket.send(JSON.stringify({ type: 'disconnect', reason, debug_info: { host: 'sandbox' } }));
        setTimeout(() => socket.close(), reason === 'link_disabled' ? 0 : GRACE_MS).unref();
      }
      workspace.changes.announce();
    },
    drop() {
      tickets.clear();
      open.length = 0;
      leaving.clear();
      for (const socket of server.clients) socket.terminate();
    },
    async close() {
      tickets.clear();
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of server.clients) {
        socket.close(1001);
        setTimeout(() => socket.terminate(), GOODBYE_MS).unref();
      }
      await closed;
    },
  };
  return sockets;
}
