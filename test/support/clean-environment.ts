// A developer's own settings must never point a test at a real workspace, mail server or store.
for (const name of Object.keys(process.env)) {
  if (
    /^(HUMAN_GATE_|SLACK_|SMTP_|IMAP_|MAIL_|REDIS_|VERIFY_|OPENAI_|LANGSMITH_|LANGCHAIN_|HTTPS_PROXY|https_proxy|NO_PROXY|no_proxy)/.test(
      name,
    )
  ) {
    delete process.env[name];
  }
}

// Tests reach only loopback, and reading extra certificates would slow the start of every child process.
delete process.env.NODE_EXTRA_CA_CERTS;

// Tests press faster than people. Those of the guard itself set `doublePress`.
process.env.HUMAN_GATE_DOUBLE_PRESS = '0';
