import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { startCommand } from '../support/command.ts';
import { scratchFolder } from '../support/scratch.ts';

export const RISKY = { command: 'rm -rf build src', description: 'Clean up', timeout: 5000 };
export const denial = (reason: RegExp) => ({
  hookEventName: 'PreToolUse',
  permissionDecision: 'deny',
  permissionDecisionReason: expect.stringMatching(new RegExp(`${reason.source}[^]*ask your user`)),
});

/** A PreToolUse event. Its command is only ever classified. */
export const eventFor = (tool_input: object, more: object = {}) =>
  JSON.stringify({
    hook_event_name: 'PreToolUse',
    session_id: 'session-1',
    tool_use_id: randomUUID(),
    cwd: '/project',
    tool_name: 'Bash',
    tool_input,
    ...more,
  });

/** Starts the hook, with a scratch folder as its home. */
export function startHook(input: string | Buffer, flags: string[] = [], env = {}, cwd = scratchFolder()) {
  const hook = startCommand(['hook', ...flags], {
    cwd,
    input,
    env: { HOME: cwd, HUMAN_GATE_PORT: '0', ...env },
  });
  const decision = () => hook.exited.then(decisionOf);
  return { ...hook, decision };
}

export function decisionOf({
  code,
  stdout,
  stderr,
}: {
  code: number | null;
  stdout: string;
  stderr: string;
}) {
  if (code !== 0 || !stdout) throw new Error(`The hook exited ${code} with no decision: ${stderr}`);
  return JSON.parse(stdout).hookSpecificOutput;
}
