import { compilePolicy, parseDocument } from '../../src/gate/policy/compile.ts';
import type { PolicyDocument } from '../../src/gate/policy/document.ts';
import type { Policy } from '../../src/gate/policy/policy.ts';

/** A policy from what its file would hold, with its lists in place. */
export const policyOf = (document: Omit<PolicyDocument, 'version'>): Policy =>
  compilePolicy(parseDocument({ version: 1, ...document }));
