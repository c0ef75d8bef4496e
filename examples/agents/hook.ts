// Plays Claude Code's part: hands the hook a tool call, and prints the command in place of running it.
import { execFileSync } from 'node:child_process';
import { humanGateCommand } from './command.ts';

const event = {
  hook_event_name: 'PreToolUse',
  tool_use_id: crypto.randomUUID(),
  cwd: process.cwd(),
  tool_name: 'Bash',
  tool_input: { command: 'git push --force origin main', description: 'Publish the fix' },
};

console.log('Waiting for a reviewer in the inbox.');
const args = [humanGateCommand, 'hook', '--data-dir', process.env['HUMAN_GATE_DATA_DIR'] ?? '.human-gate'];
const output = execFileSync(process.execPath, args, { input: JSON.stringify(event), encoding: 'utf8' });
const { permissionDecision, permissionDecisionReason, updatedInput } = JSON.parse(output).hookSpecificOutput;

if (permissionDecision === 'allow') console.log(`WOULD RUN ${updatedInput.command}`);
else console.log(`The model was told: ${permissionDecisionReason}`);
