interface RefusalOptions {
  /** The SMTP code: 5xx is permanent and 4xx is temporary. */
  code?: number;
  /** How often. By default, until `clear()`. */
  times?: number;
}

export interface MailFaults {
  /** Refuses one address, or any with `*`. The code defaults to 550. */
  refuseRecipient(address: string, options?: RefusalOptions): void;
  /** The code defaults to 553. */
  refuseSender(options?: RefusalOptions): void;
  /** The code defaults to 554. */
  refuseBody(options?: RefusalOptions): void;
  /** Refuses even the right password or token. The code defaults to 535. */
  refuseLogin(options?: RefusalOptions): void;
  /** Keeps the next mails, but cuts the connection before saying so. Defaults to one. */
  dropAfterAccepting(times?: number): void;
  /** Leaves the next senders waiting: for the greeting, or for the answer to a mail that it keeps. Defaults to one. */
  stall(at: 'greeting' | 'answer', times?: number): void;
  /** Cuts open connections and greets new ones with 421. Returns the function that ends it. */
  outage(): () => void;
  /** Answers an IMAP command, such as `LOGIN` or `UID SEARCH`, with NO and these words. By default until `clear()`. */
  refuseImap(command: string, words: string, times?: number): void;
  clear(): void;
}

type Step =
  | 'connect'
  | 'login'
  | 'sender'
  | 'recipient'
  | 'body'
  | 'accepted'
  | 'greeting'
  | 'answer'
  | 'imap';

export interface FaultRules {
  faults: MailFaults;
  /** The refusal that is due at this step, in the form that smtp-server takes. */
  take(step: Step, address?: string): Error | undefined;
}

export function smtpError(responseCode: number, message: string): Error {
  return Object.assign(new Error(message), { responseCode });
}

export function createFaultRules(cutConnections: () => void): FaultRules {
  const rules: { step: Step; address: string; code: number; times: number; words?: string }[] = [];

  function add(step: Step, code: number, options?: RefusalOptions, address = '*'): () => void {
    const rule = { step, address: address.toLowerCase(), code, times: Infinity, ...options };
    rules.push(rule);
    return () => void (rule.times = 0);
  }

  return {
    faults: {
      refuseRecipient: (address, options) => void add('recipient', 550, options, address),
      refuseSender: (options) => void add('sender', 553, options),
      refuseBody: (options) => void add('body', 554, options),
      refuseLogin: (options) => void add('login', 535, options),
      dropAfterAccepting: (times = 1) => void add('accepted', 0, { times }),
      stall(at, times = 1) {
        if (!['greeting', 'answer'].includes(at))
          throw new TypeError(`Stall at "greeting" or "answer", not "${at}".`);
        add(at, 0, { times });
      },
      outage() {
        cutConnections();
        return add('connect', 421);
      },
      refuseImap: (command, words, times = Infinity) =>
        void rules.push({ step: 'imap', address: command.toLowerCase(), code: 0, times, words }),
      clear: () => void rules.splice(0),
    },
    take(step, address = '') {
      const rule = rules.find(
        (one) => one.step === step && one.times > 0 && ['*', address.toLowerCase()].includes(one.address),
      );
      if (!rule) return undefined;
      rule.times -= 1;
      const { words = step === 'connect' ? 'Service not available' : `The ${step} was refused` } = rule;
      return smtpError(rule.code, words);
    },
  };
}
