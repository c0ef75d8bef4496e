import { DomUtils } from 'htmlparser2';
import { expect, test } from 'vitest';
import { startCampaignGate } from '../channels/email/campaign-gate.ts';
import { DANA } from '../channels/email/mail-gate.ts';
import { githubToken, MASK } from '../support/made-up-secrets.ts';
import { browse } from '../support/walk.ts';

const TOKEN = githubToken();

test('the page behind a mail, and behind a digest, holds the token only in a closed block', async () => {
  const { gate, mail, deliver, walk } = await startCampaignGate();
  await gate.open({ command: `deploy --token ${TOKEN}` }, 'all', 'lee@client.example');
  const link = (await mail.waitForMessage('lee@client.example')).links.find((url) => url.includes('/r/'))!;
  await deliver([{ body: `Your key is ${TOKEN}` }]);

  for (const tab of [await browse(link), await walk(DANA)]) {
    const block = tab.all('details').find((one) => DomUtils.textContent(one).includes(TOKEN))!;
    expect(block.attribs).not.toHaveProperty('open');
    expect(DomUtils.textContent(block)).toMatch(MASK);
    expect(DomUtils.textContent(tab.all('body')).split(TOKEN)).toHaveLength(2);
  }
});
