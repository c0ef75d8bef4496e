import { hostOf, isPrivate } from '../requests/hosts.ts';
import { publishes } from '../requests/publishes.ts';
import { requestOfCall } from '../requests/request-of-call.ts';
import { requestOfCommand } from '../requests/request-of-command.ts';
import { excerpt, explain, isKnown, type Rule } from '../step.ts';

export const externalHttpWrite: Rule = {
  category: 'external-http-write',
  check(step) {
    if (step.kind !== 'command' && step.kind !== 'call') return undefined;
    if (step.kind === 'command' && publishes(step))
      return explain('Changes something on an outside service', step);
    const request = step.kind === 'command' ? requestOfCommand(step) : requestOfCall(step);
    if (!request || /^(GET|HEAD|OPTIONS|TRACE|PROPFIND)$/i.test(request.method)) return undefined;

    const hosts = request.urls.length > 0 ? request.urls.map(hostOf) : [undefined];
    const outside = hosts.filter((host) => host === undefined || !isPrivate(host));
    if (outside.length === 0) return undefined;
    // Only the host is quoted: the rest of a request often holds a secret.
    const what = isKnown(request.method) ? request.method.toUpperCase() : 'a request of unknown method';
    return `Sends ${excerpt(what)} to ${excerpt(outside[0] ?? 'an unknown host')} with ${excerpt(step.name)}`;
  },
};
