import { argumentOf, entryIn, hole, isKnown, nameOf, textOf, type CallStep } from '../step.ts';
import type { HttpRequest } from './request-of-command.ts';

const CLIENT =
  /^(requests|httpx|aiohttp|urllib3|niquests|curl_cffi|axios|got|ky|superagent|needle|undici|ofetch|\$|jQuery)(\.(?!cookies|headers|interceptors|defaults)\w+(\(\))?)*$/;
const LIKELY_CLIENT = /^(self\.|this\.)?_?(\w*(session|client|http|api))$/i;
const TAKES_URL_AND_OPTIONS =
  /^((window|globalThis|global|self|undici)\.)?fetch$|^(node-fetch|cross-fetch|ofetch|axios|got|ky|undici\.request|\$\.ajax|https?\.request)$|^(axios|got|ky)(\.(create|extend)\(\))?(\.request)?$/;
const ABSOLUTE = /^https?:\/\//i;

export function requestOfCall(call: CallStep): HttpRequest | undefined {
  const dot = call.name.lastIndexOf('.');
  const [owner, verb] = [call.name.slice(0, Math.max(dot, 0)), call.name.slice(dot + 1)];
  const first = textOf(argumentOf(call, 0, 'url'));

  if (TAKES_URL_AND_OPTIONS.test(call.name) || call.name === 'Request') return fromOptions(call);
  if (/^urllib2?\.(request\.)?(Request|urlopen)$|^urlopen$/.test(call.name)) return fromUrllib(call);
  if (verb === 'sendBeacon') return { method: 'POST', urls: [first] };
  if (/^(request|stream|open|Request|putrequest)$/.test(verb)) {
    const method = textOf(argumentOf(call, 0, 'method'));
    const url = textOf(argumentOf(call, 1, 'url'));
    if (/HTTPS?Connection\(\)$/.test(owner) && call.receiver) {
      return { method, urls: [textOf(argumentOf(call.receiver, 0, 'host'))] };
    }
    const isRequest = CLIENT.test(owner) || /^(POST|PUT|PATCH|DELETE)$/i.test(method);
    return isRequest ? { method, urls: [withBase(url, call)] } : undefined;
  }
  const method = /^(post|put|patch|delete|del)(Form)?$/.exec(verb)?.[1];
  if (!method) return undefined;
  // Routers, maps, queues and database sessions have methods of these names too.
  const sendsToUrl = !isKnown(first.slice(0, 1)) && (method === 'post' || /url|endpoint|\//i.test(first));
  const isRequest =
    CLIENT.test(owner) ||
    (ABSOLUTE.test(first) && (method === 'post' || !/cache|map|set|queue|seen|\bq$/i.test(owner))) ||
    (LIKELY_CLIENT.test(owner) && sendsToUrl);
  return isRequest
    ? { method: method === 'del' ? 'DELETE' : method, urls: [withBase(first, call)] }
    : undefined;
}

function withBase(url: string, { args, receiver }: CallStep): string {
  if (ABSOLUTE.test(url)) return url;
  const base = entryIn([...args, receiver?.keywords, receiver?.args[0]], 'base_url', 'baseURL', 'prefixUrl');
  if (base) return textOf(base);
  return receiver?.name.endsWith('ClientSession') && receiver.args[0]
    ? textOf(receiver.args[0])
    : hole('url');
}

function fromOptions(call: CallStep): HttpRequest {
  const [first, second] = call.args;
  const node = /^https?\./.test(call.name);
  const options = first?.type === 'fields' ? first : second;
  // Options that cannot be seen may name any method. Node's second argument may be a callback instead.
  const hidden =
    options?.type === 'fields'
      ? options.open
      : options
        ? options.type === 'name' && !options.isFunction
        : node && first?.type === 'name';
  const method = entryIn([options], 'method', 'type');
  const host = entryIn([options], 'hostname', 'host');
  const url = first?.type === 'fields' ? entryIn([first], 'url') : first;
  const local = node && !url && !hidden;
  return {
    method: method || hidden ? textOf(method) : 'GET',
    urls: [host ? textOf(host) : local ? 'localhost' : withBase(textOf(url), call)],
  };
}

function fromUrllib(call: CallStep): HttpRequest {
  const data = argumentOf(call, 1, 'data');
  const method = call.keywords.entries.get('method');
  const implied = data && nameOf(data) !== 'None' ? 'POST' : 'GET';
  const target = argumentOf(call, 0, 'url');
  const prepared = target?.type === 'name' && target.origin?.name.endsWith('Request') ? target.origin : call;
  return { method: method ? textOf(method) : implied, urls: [textOf(argumentOf(prepared, 0, 'url'))] };
}
