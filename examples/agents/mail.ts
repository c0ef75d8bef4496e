import { z } from 'zod';

export const Mail = z.object({ to: z.email(), subject: z.string(), body: z.string() });
export type Mail = z.infer<typeof Mail>;

/** What each scripted model asks to send. */
export const draft: Mail = { to: 'sam@example.com', subject: 'Pricing', body: 'We can offer 40% off.' };

/** Stands for a mail client. */
export async function sendEmail(mail: Mail): Promise<string> {
  console.log(`SENT ${JSON.stringify(mail)}`);
  return 'The mail was sent.';
}
