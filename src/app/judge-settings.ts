import { z } from 'zod';
import { DurationSetting, HttpUrlSetting, KeySetting, readSettings } from '../gate/settings.ts';
import type { JudgeSetup } from '../tools/judge/consult.ts';
import { endpointJudge } from '../tools/judge/endpoint-judge.ts';
import type { Judge } from '../tools/judge/judge.ts';
import { createSettings } from './settings.ts';

const HOUR = 3_600_000;
const BYTES_ADVICE = 'must be a number of bytes';

const SHAPE = {
  HUMAN_GATE_JUDGE_URL: HttpUrlSetting.refine(
    (url) => !/^\w+:\/\/[^/]*@/.test(url),
    'cannot hold a password. Put the key in HUMAN_GATE_JUDGE_KEY',
  ).optional(),
  HUMAN_GATE_JUDGE_KEY: KeySetting.optional(),
  HUMAN_GATE_JUDGE_MODEL: z.string().optional(),
  HUMAN_GATE_JUDGE_TIMEOUT: DurationSetting.refine(
    (ms) => ms > 0 && ms <= HOUR,
    'must be over 0 and at most 1h',
  ).prefault('60s'),
  HUMAN_GATE_JUDGE_MAX_BYTES: z.coerce.number(BYTES_ADVICE).min(1, BYTES_ADVICE).default(65_536),
};

/** The judge that the environment describes. A caller's own function takes the endpoint's place, under the same limits. */
export function readJudgeSettings(own?: Judge): JudgeSetup {
  const {
    HUMAN_GATE_JUDGE_URL: url,
    HUMAN_GATE_JUDGE_KEY: key,
    HUMAN_GATE_JUDGE_MODEL: model,
    HUMAN_GATE_JUDGE_TIMEOUT: timeout,
    HUMAN_GATE_JUDGE_MAX_BYTES: maxBytes,
  } = readSettings(createSettings({}, process.env), SHAPE);
  const endpoint =
    key && url && model
      ? endpointJudge({ url: new URL(url), key, model })
      : { missing: `HUMAN_GATE_JUDGE_${!key ? 'KEY' : !url ? 'URL' : 'MODEL'}` };
  return { judge: own ?? endpoint, timeout, maxBytes };
}
