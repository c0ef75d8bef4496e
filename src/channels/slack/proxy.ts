import { EnvHttpProxyAgent, type buildConnector, type Dispatcher } from 'undici';

/** `HTTPS_PROXY` and `NO_PROXY`. */
export interface ProxySettings {
  url: string;
  bypass: string;
}

/** Carries the Web API, uploads and the socket through the proxy. Its connections end when the gate closes. */
export function proxyDispatcher({ url, bypass }: ProxySettings, stopped: AbortSignal): Dispatcher {
  // undici passes these to `net.connect`, and adds the port that its type demands.
  const proxyTls = { signal: stopped } as buildConnector.BuildOptions;
  return new EnvHttpProxyAgent({
    httpsProxy: url,
    httpProxy: '',
    noProxy: bypass,
    proxyTls,
  });
}

/** The HTTP status with which a proxy refused to open a tunnel. undici gives it only in the message of a nested cause. */
export function proxyRefusal(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return /^Proxy response \((\d+)\)/.exec(error.message)?.[1] ?? proxyRefusal(error.cause);
}
