import { readOperations, type Operation } from '../operations/read-operations.ts';
import { mentions, SENDS, wordsIn } from '../operations/vocabulary.ts';
import { hostOf, isPrivate } from '../requests/hosts.ts';
import { gitWords, isAmong, lookUp, onlyLooks, readArguments } from '../shell/arguments.ts';
import { always, type Test } from '../shell/conditions.ts';
import { argumentOf, entryIn, excerpt, textOf, type CallStep, type CommandStep, type Rule } from '../step.ts';

const PROVIDERS =
  'stripe paypal paypalrestsdk braintree adyen razorpay mollie chargebee gocardless twilio vonage plivo telnyx messagebird sendgrid mailgun postmark postmarker resend mailjet mailchimp sparkpost brevo';
const PROVIDER_WRITES = `${SENDS} create update modify delete del remove cancel capture confirm finalize void post sale`;
const CARRIED =
  'mail email smtp sms mms whatsapp telegram slack discord tweet payment payout refund money transaction';
const SENT_LOCALLY = 'key command signal event heartbeat task ssh';

const MAIL_OPTIONS = '-s -a -A -r -f -F -u -S -q -i -e -C';
const hasRecipient: Test = (args) => {
  const line = readArguments(args, MAIL_OPTIONS);
  return !line.has('-f') && (line.operands.length > 0 || line.has('-t'));
};

/** Mail programs that send without a verb. */
const MAILERS: Record<string, Test> = {
  'mail mailx s-nail mutt neomutt': hasRecipient,
  'sendmail ssmtp msmtp exim exim4': (args) =>
    args.length > 0 && !args.some((arg) => /^(-b[^ms]|-[PS]$|--serverinfo$)/.test(arg)),
  'sendemail mailsend smtp-cli send-mailmessage send-mgusermail': always,
  swaks: (args) => {
    const line = readArguments(args, '-s --server -p --port -t --to -f --from');
    const address = [...line.values('-s --server'), ...line.values('-p --port')].join(':');
    return !line.has('-q --quit --quit-after --dump --dump-mail') && !isMailCatcher(address);
  },
  curl: (args) =>
    args.some((arg) => arg.startsWith('--mail-rcpt')) &&
    !args.some((arg) => /^smtps?:/.test(arg) && isMailCatcher(arg)),
};

export const externalSend: Rule = {
  category: 'external-send',
  check(step) {
    const sends = step.kind === 'call' ? callSends(step) : step.kind === 'command' && commandSends(step);
    // Only the name is quoted: the arguments often hold a password or a key.
    return sends && 'name' in step && `Sends mail, a message or money with ${excerpt(step.name)}`;
  },
};

/** A private server on a port such as 1025 keeps the mail. One on a standard port passes it on. */
function isMailCatcher(address: string): boolean {
  const host = hostOf(address);
  const port = /:(\d+)\/?$/.exec(address)?.[1];
  return host !== undefined && isPrivate(host) && port !== undefined && !isAmong(port, '25 465 587');
}

export function commandSends(step: CommandStep): boolean {
  const mailer = lookUp(MAILERS, step.name);
  if (mailer) return !onlyLooks(step.args) && mailer(step.args);
  const [gitCommand] = gitWords(step);
  if (gitCommand) return gitCommand === 'send-email' && !onlyLooks(step.args);
  return !isAmong(step.name, 'gh glab zfs btrfs') && readOperations(step).some(operationSends);
}

function operationSends({ program, verb, subject, object }: Operation): boolean {
  if (mentions(wordsIn(program), PROVIDERS)) {
    return isAmong(verb, PROVIDER_WRITES) && !mentions(subject, 'profile plugin config sample');
  }
  if (isAmong(verb, SENDS)) return !mentions(object, SENT_LOCALLY);
  if (verb === 'publish') return subject.includes('sns');
  return isAmong(verb, 'create post') && mentions(subject.slice(-1), CARRIED);
}

function callSends(call: CallStep): boolean {
  const dot = call.name.lastIndexOf('.');
  const owner = call.name.slice(0, Math.max(dot, 0)).split('.').flatMap(wordsIn);
  const [verb, ...object] = wordsIn(call.name.slice(dot + 1));
  const client = call.receiver;
  if (client && keepsMail(client)) return false;
  if (mentions(owner, PROVIDERS) && !owner.includes('webhooks')) {
    return isAmong(verb, PROVIDER_WRITES) && !mentions(object, 'client');
  }
  if (isAmong(verb, 'send')) {
    const isMailer = owner.some((word) => /mail|smtp|^bot$/.test(word));
    return isMailer || owner.at(-1) === 'messages' || mentions([...owner, ...object], CARRIED);
  }
  if (verb === 'publish') return owner.includes('sns') || textOf(client?.args[0]) === 'sns';
  // Twilio's call has a recipient, and a language model's `messages.create` has none.
  if (/\.(messages|calls)\.create$/.test(call.name)) return !!entryIn([call.keywords, call.args[0]], 'to');
  return /\bchat[._](post|schedule)Message$/.test(call.name);
}

/** An smtplib or nodemailer client that delivers nowhere, or to a mail catcher. */
function keepsMail(client: CallStep): boolean {
  if (!/(SMTP(_SSL)?|createTransport)$/.test(client.name)) return false;
  const [options] = client.args;
  if (entryIn([options], 'jsonTransport', 'streamTransport')) return true;
  const host = entryIn([options], 'host') ?? argumentOf(client, 0, 'host');
  const port = entryIn([options], 'port') ?? argumentOf(client, 1, 'port');
  return isMailCatcher(port ? `${textOf(host)}:${textOf(port)}` : textOf(host));
}
