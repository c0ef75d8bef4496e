import { Environment } from '@marcbachmann/cel-js';
import { hashJson } from '../content/json.ts';
import type { KeyGrant, Policy, RequiredStage } from './policy.ts';

export interface PolicyDocument {
  version: 1;
  lists?: Record<string, string[]>;
  keys?: Record<string, KeyGrant>;
  rules?: { name: string; when: string; deny?: string; require?: RequiredStage[]; lock?: string[] }[];
}

export function compilePolicy(document: PolicyDocument): Policy {
  const { lists = {}, keys = {}, rules = [] } = document;
  const environment = new Environment({ unlistedVariablesAreDyn: true });
  return {
    hash: hashJson(document),
    keys: Object.assign(Object.create(null) as Policy['keys'], keys),
    rules: rules.map(({ when, require = [], lock = [], ...effect }) => {
      const condition = environment.parse(when);
      return {
        effect: { ...effect, require, lock },
        when,
        holds: (variables) => condition({ ...variables, lists }) !== false,
      };
    }),
  };
}
