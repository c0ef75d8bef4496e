import type { CreatePart } from './part.ts';
import { createPart as api } from './parts/api.ts';
import { createPart as email } from './parts/email.ts';
import { createPart as inbox } from './parts/inbox.ts';
import { createPart as metrics } from './parts/metrics.ts';
import { createPart as pages } from './parts/pages.ts';
import { createPart as retention } from './parts/retention.ts';
import { createPart as slack } from './parts/slack.ts';
import { createPart as webhook } from './parts/webhook.ts';

/** The order is that of routes, of the banner, and of the channels that are asked to look a person up. */
export const PARTS: CreatePart[] = [metrics, slack, email, pages, inbox, api, webhook, retention];
