import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { InvalidConfigError, messageOf } from '../../gate/errors.ts';
import { isLoopback } from '../../gate/text/url.ts';

export interface TlsSettings {
  host: string;
  certFile: string | undefined;
  keyFile: string | undefined;
  /** TLS from the first byte, in place of STARTTLS. */
  implicit: boolean;
}

export interface RelayTls {
  cert: Buffer;
  key: Buffer;
  implicit: boolean;
  expiresAt: number;
}

const FILES = 'HUMAN_GATE_RELAY_TLS_CERT and HUMAN_GATE_RELAY_TLS_KEY';

/** `undefined` for a relay that may do without TLS, and has no certificate. */
export function loadTls({ host, certFile, keyFile, implicit }: TlsSettings): RelayTls | undefined {
  if (!certFile && !keyFile && !implicit) {
    if (isLoopback(host)) return undefined;
    throw new InvalidConfigError(
      `The mail relay on ${host} needs TLS, because logins would cross the network. Set ${FILES}, or HUMAN_GATE_RELAY_HOST=127.0.0.1.`,
    );
  }
  if (!certFile || !keyFile) throw new InvalidConfigError(`TLS on the mail relay needs both ${FILES}.`);
  try {
    const [cert, key] = [readFileSync(certFile), readFileSync(keyFile)];
    createSecureContext({ cert, key });
    return { cert, key, implicit, expiresAt: Date.parse(new X509Certificate(cert).validTo) };
  } catch (error) {
    throw new InvalidConfigError(
      `${FILES} must name a certificate and its key, as PEM files: ${messageOf(error)}`,
    );
  }
}
