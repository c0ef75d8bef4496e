import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { startSandbox } from '../../../src/sandbox/index.ts';
import { findings } from '../../support/findings.ts';
import { deskChannel, startGate } from '../../support/gate.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { startService } from '../../support/service.ts';
import { BLOCKING, policyFolder } from './policy-folder.ts';

const DENIED = { code: 'policy-denied' };

test('a broken policy stops the service and an embedded gate, and a client cannot bring its own', async () => {
  const { path: policy } = policyFolder(`${BLOCKING}rule: []`);
  const refusal = { code: 'invalid-config', message: expect.stringContaining('policy.yaml:8') };
  await expect(startService({ policy })).rejects.toMatchObject(refusal);
  await expect(
    startGate({ policy, dataDir: scratchFolder() }).open('Hi', 'all', 'inbox'),
  ).rejects.toMatchObject(refusal);
  const { client } = await startService();
  await expect(client({ policy }).open('Hi', 'all', 'inbox')).rejects.toThrow('the service applies its own');
});

test('a service follows its list, and keeps the last good policy aloud', async () => {
  const { path: policy, write } = policyFolder();
  const dataDir = scratchFolder();
  const { url, logs, client } = await startService({ policy, dataDir });
  const send = () => client().humanGate({ to: 'kim@a.example' }, 'policy');
  const metrics = async () => (await fetch(`${url}/metrics`)).text();
  expect(await send()).toMatchObject({ outcome: 'auto-approved' });

  write('blocked.txt', 'sam@a.example\nkim@a.example\n');
  await expect.poll(() => logs).toContainEqual(expect.objectContaining({ msg: 'policy reloaded' }));
  await expect(send()).rejects.toMatchObject(DENIED);
  expect(await metrics()).toMatch(/^human_gate_policy_info\{hash="\w{64}"\} 1\n[^]*policy_broken 0$/m);
  await expect.poll(() => findings({ policy, dataDir })).not.toContain('processes');

  write('policy.yaml', 'version: 1\nrules: [');
  await expect.poll(metrics).toContain('human_gate_policy_broken 1\n');
  await expect(send()).rejects.toMatchObject(DENIED);
  expect(logs).toContainEqual(expect.objectContaining({ cause: expect.stringContaining('policy.yaml:2') }));
  expect(await findings({ policy, dataDir })).toMatch(
    /^fail policy: [^]*policy.yaml:2[^]*keeps the last good[^]*^ok store/m,
  );
  expect(await findings({ policy, dataDir })).not.toContain('holds no policy');
  // On another machine, doctor's own copy of the file may be sound.
  await expect
    .poll(() => findings({ policy: policyFolder().path, dataDir }))
    .toMatch(/^fail processes: .*keeps its last good policy.*policy.yaml:2/m);
});

test('a pending review keeps its sign-offs when a reload drops the rule', async () => {
  const { path: policy, write } = policyFolder(
    "version: 1\nrules:\n  - { name: two, when: true, require: [channel: 'desk:lead', channel: 'desk:finance'] }",
  );
  const people = deskChannel();
  const { logs, client } = await startService({ policy, channels: [people.channel] });
  const result = client().humanGate('Hi', 'policy');
  const first = await people.next();
  write('policy.yaml', 'version: 1\nrules: []');
  await expect
    .poll(() => logs)
    .toContainEqual(expect.objectContaining({ msg: 'policy reloaded', removed: ['the rule two'] }));

  await people.answer(first, 'ana', { verdict: 'approve' });
  await people.answer(await people.next(), 'ben', { verdict: 'approve' });
  expect(await result).toMatchObject({ outcome: 'approved', reviewers: [{ id: 'ana' }, { id: 'ben' }] });
});

test('processes on one store are warned when their policies differ', async () => {
  const dataDir = scratchFolder();
  await startService({ dataDir, policy: policyFolder().path });
  expect(await findings({ dataDir })).toMatch(
    /^warn processes: .*holds the policy \w{12}, while this process holds no policy/m,
  );

  const warned = once(process, 'warning');
  await startGate({ dataDir }).open('Hi', 'all', 'inbox');
  expect(await warned).toMatchObject([{ message: expect.stringContaining('HUMAN_GATE_POLICY') }]);
  const { logs } = await startService({ dataDir, policy: policyFolder('version: 1\nrules: []').path });
  expect(logs).toContainEqual({ msg: 'settings differ', cause: expect.stringContaining('holds the policy') });
});

test('doctor finds each sign-off that could not be given', async () => {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  const {
    SLACK_BOT_TOKEN: slackBotToken,
    SLACK_APP_TOKEN: slackAppToken,
    SLACK_API_URL: slackApiUrl,
  } = sandbox.env;
  const { path: policy } = policyFolder(`version: 1
keys:
  slaes: { channel: inbox }
rules:
  - { name: fine, when: true, require: { channel: '#legal-private', approvers: ['@legal'], quorum: 2 } }
  - { name: uninvited, when: "key == 'suport'", require: { channel: '#general' } }
  - { name: no-mail, when: true, require: { channel: ana@acme.example } }
  - { name: left, when: true, require: { channel: '#escalations', approvers: [zoe@acme.example] } }
  - { name: no-group, when: true, require: { channel: '#escalations', approvers: ['@finance'] } }
  - { name: too-few, when: true, require: { channel: '#escalations', approvers: ['@legal'], quorum: 3 } }
  - name: twice
    when: true
    require:
      - { channel: '#escalations', approvers: [ana@acme.example] }
      - { channel: '#legal-private', approvers: [Ana@acme.example] }
  - { name: empty-inbox, when: true, require: { channel: inbox } }
examples:
  - { name: wrong, content: Hi, matches: [] }
`);
  const found = await findings({
    policy,
    slackBotToken,
    slackAppToken,
    slackApiUrl,
    apiKeys: 'sales:a-long-enough-secret',
  });
  expect(found).not.toContain('rule fine');
  for (const expected of [
    /^fail Slack #general: .*invite the bot/m,
    /^fail rule no-mail: .*SMTP_URL/m,
    /^fail rule left: .*zoe@acme.example/m,
    /^fail rule no-group: .*@finance/m,
    /^fail rule too-few: .*only 2 can/m,
    /^fail rule twice: .*2 different people/m,
    /^fail rule empty-inbox: /m,
    /^warn policy: .*policy.yaml:18: fine should not match/m,
    /^warn policy keys: .*slaes, suport/m,
  ])
    expect(found).toMatch(expected);
});
