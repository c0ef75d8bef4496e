import { createGate } from 'human-gate';
import { startSandbox } from 'human-gate/sandbox';
import { playCampaign } from './campaign/interactive.ts';
import { playScriptedCampaign } from './campaign/scripted.ts';
import { readFlags } from './flags.ts';
import { playInteractive } from './interactive.ts';
import { POLICY } from './policy/agent.ts';
import { playPolicy } from './policy/interactive.ts';
import { playScriptedPolicy } from './policy/scripted.ts';
import { startPrivateStore } from './private-store.ts';
import { playScripted } from './scripted.ts';

const flags = readFlags();

// Your own settings must not send the demo's drafts to a real workspace or store.
for (const name of Object.keys(process.env)) {
  if (/^(HUMAN_GATE_|SLACK_|SMTP_|IMAP_|MAIL_|REDIS_)/.test(name)) delete process.env[name];
}

const stopping = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => (flags.scripted ? process.exit(1) : stopping.abort()));
}

const [store, sandbox] = await Promise.all([
  startPrivateStore(),
  startSandbox({ imapPort: 0, timing: { ackMs: 30_000, triggerMs: 30_000 } }),
]);
Object.assign(process.env, sandbox.env);
const gate = createGate({ ...store.config, port: 0, ...(flags.policy && { policy: POLICY }) });
console.log(`human-gate demo, on a local stand-in for Slack and mail.\nStore: ${store.description}.`);

const [scripted, interactive] = flags.policy
  ? [playScriptedPolicy, playPolicy]
  : flags.campaign
    ? [playScriptedCampaign, playCampaign]
    : [playScripted, playInteractive];
try {
  await (flags.scripted ? scripted(gate, sandbox) : interactive(gate, sandbox, stopping.signal));
} catch (error) {
  if (!stopping.signal.aborted) throw error;
} finally {
  await gate.close();
  await Promise.all([sandbox.close(), store.stop()]);
}
