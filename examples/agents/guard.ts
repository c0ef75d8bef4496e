import { explainRefusal, GateError, guard } from 'human-gate';
import { draft, sendEmail } from './mail.ts';

const send = guard(sendEmail, { channel: 'inbox' });

console.log('Waiting for a reviewer in the inbox.');
try {
  console.log(await send(draft));
} catch (error) {
  if (!(error instanceof GateError)) throw error;
  console.log(explainRefusal(error));
}
