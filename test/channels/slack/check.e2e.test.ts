import { expect, onTestFinished, test } from 'vitest';
import { openRuntime } from '../../../src/app/runtime.ts';
import type { GateConfig } from '../../../src/index.ts';
import { callCommand } from '../../support/call-command.ts';
import { runCommand } from '../../support/command.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { startSlack } from '../../support/slack.ts';

async function check(config: GateConfig) {
  const runtime = await openRuntime({ config: { ...config, dataDir: scratchFolder() } });
  onTestFinished(() => runtime.close());
  const checks = await runtime.features.find(({ name }) => name === 'slack')!.check!();
  return Object.fromEntries(checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`]));
}

test('the check names each thing to mend, and posts nothing', async () => {
  const { slack, config } = await startSlack();
  slack.faults.removeScope('files:write');
  slack.faults.revokeToken('app');
  expect(
    await check({ ...config, channel: '#escalations', fallback: ['#general', '#outreach-review', 'inbox'] }),
  ).toEqual({
    'Slack token': expect.stringMatching(/^ok: Signed in/),
    'Slack scopes': expect.stringMatching(/^fail: Add files:write/),
    'Slack events': expect.stringMatching(/^fail: .*SLACK_APP_TOKEN/),
    'Slack #escalations': expect.stringMatching(/^ok/),
    'Slack #general': expect.stringMatching(/^fail: .*invite the bot to #general/),
    'Slack #outreach-review': expect.stringMatching(/^warn: .*another organisation/),
  });
  slack.faults.revokeToken('bot');
  expect(await check(config)).toEqual({ 'Slack token': expect.stringMatching(/^fail: .*SLACK_BOT_TOKEN/) });
  expect(slack.messages()).toEqual([]);
});

test('an app from before reactions is only warned, by the scopes’ names', async () => {
  const { config } = await startSlack({ withoutScopes: ['reactions:read', 'reactions:write'] });
  expect((await check(config))['Slack scopes']).toMatch(/^warn: Add reactions:read.*reactions:write/);
});

test('a missing or swapped token is named without being repeated', async () => {
  const { config } = await startSlack();
  await expect(check({ ...config, slackAppToken: '' })).rejects.toThrow(/SLACK_APP_TOKEN for Socket Mode/);
  const error = await check({ ...config, slackBotToken: config.slackAppToken }).catch(String);
  expect(error).toContain('starts with xoxb-');
  expect(error).not.toContain(config.slackAppToken);
});

test('an app made from the manifest passes the check, and the link carries that manifest', async () => {
  const { stdout, stderr } = await runCommand(['manifest'], { cwd: scratchFolder() });
  const manifest = JSON.parse(stdout);
  expect(JSON.parse(new URL(/https:\S+/.exec(stderr)![0]).searchParams.get('manifest_json')!)).toEqual(
    manifest,
  );
  expect(stderr).toMatch(/SLACK_BOT_TOKEN[^]*SLACK_APP_TOKEN[^]*\/invite/);

  const { config } = await startSlack({ scopes: manifest.oauth_config.scopes.bot });
  expect(Object.values(await check(config)).map((line) => line.slice(0, 2))).toEqual(['ok', 'ok', 'ok']);
});

test('the manifest for HTTP points at the public URL, which must be https', async () => {
  const cwd = scratchFolder();
  const env = { HUMAN_GATE_PUBLIC_URL: 'https://example.com/gate/' };
  const { manifest, steps } = JSON.parse(
    (await callCommand(['manifest', '--http', '--output', 'json'], { cwd, env })).stdout,
  );
  expect(manifest.settings).toMatchObject({
    socket_mode_enabled: false,
    interactivity: { request_url: 'https://example.com/gate/slack/events' },
  });
  expect(steps.join()).toContain('SLACK_SIGNING_SECRET');
  expect(await callCommand(['manifest', '--http'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('https'),
  });
});
