// A developer's own settings must never point a test at a real workspace, mail server or store.
for (const name of Object.keys(process.env)) {
  if (/^(HUMAN_GATE_|SLACK_|SMTP_|IMAP_|MAIL_|REDIS_|VERIFY_|OPENAI_|LANGSMITH_|LANGCHAIN_)/.test(name)) {
    delete process.env[name];
  }
}
