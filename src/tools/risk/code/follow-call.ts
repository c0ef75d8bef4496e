import type { Reading } from '../reading.ts';
import { argumentOf, entryIn, explain, nameOf, textOf, type CallStep, type Value } from '../step.ts';

const RUNS_A_COMMAND = {
  python:
    /^(os\.(system|popen)|(subprocess|sp)\.(run|call|check_call|check_output|Popen|getoutput|getstatusoutput)|asyncio\.create_subprocess_shell|pexpect\.(run|spawn)|pty\.spawn|system|Popen|check_output|check_call)$|\.exec_command$|^get_ipython\(\)\.system$|^fabric\..*\.(run|sudo)$/,
  javascript:
    /^((child_process|cp|childProcess|shelljs|Bun|execa|zx)\.)?(exec|execFile|spawn|execa|execaCommand)(Sync)?$|^(zx|[Bb]un|execa)\.\$$|^(cross-spawn(\.sync)?|Deno\.Command)$/,
};
const RUNS_ITS_ARGUMENTS = /^(asyncio\.create_subprocess_exec|os\.(exec|spawn|posix_spawn)\w*)$/;
const RUNS_CODE = {
  python: /^(builtins\.)?(exec|eval)$/,
  javascript: /^((window|globalThis)\.)?(eval|Function)$|^vm\.(runIn\w+|Script)$/,
};
const COMPUTED_MEMBER = /^(os|shutil|subprocess|requests|httpx|fs|fs\.promises|child_process|axios)\[\]$/;

export type Language = keyof typeof RUNS_CODE;

export function followCall(call: CallStep, tool: Language, reading: Reading): void {
  const { name, args } = call;
  if (COMPUTED_MEMBER.test(name))
    return reading.unreadable(explain('Calls a function whose name is computed', call));
  if (RUNS_CODE[tool].test(name)) {
    return reading.follow({ tool, text: textOf(name.endsWith('Function') ? args.at(-1) : args[0]) });
  }
  if (RUNS_ITS_ARGUMENTS.test(name)) {
    // After the mode and the path, the os functions take the program's name again.
    const skipped = name.startsWith('os.spawn') ? 2 : name.startsWith('os.') ? 1 : 0;
    return reading.run(args.slice(skipped).flatMap(wordsOf));
  }
  if (tool === 'python' && /^sh\.[\w.]+$/.test(name)) {
    return reading.run([...name.split('.').slice(1), ...args.flatMap(wordsOf)]);
  }
  if (!RUNS_A_COMMAND[tool].test(name)) return;

  const command = argumentOf(call, 0, 'args') ?? call.keywords.entries.get('command');
  const option = (key: string): Value | undefined => entryIn([call.keywords, ...args], key);
  const input = option('input') && textOf(option('input'));
  const takesList = tool === 'javascript' && !/(^|\.)exec(Sync)?$/.test(name);
  const rest = takesList ? (option('args') ?? args[1]) : undefined;
  const words = [...wordsOf(command), ...(rest && rest.type !== 'fields' ? wordsOf(rest) : [])];
  if (words.length > 1 && !words[0]?.includes(' ')) reading.run(words, input);
  else reading.follow({ tool: 'shell', text: words.join(' ') }, input);
}

function wordsOf(value: Value | undefined): string[] {
  return (value?.type === 'list' ? value.items : [value]).map((item) => {
    if (nameOf(item) === 'sys.executable') return 'python';
    return nameOf(item) === 'process.execPath' ? 'node' : textOf(item);
  });
}
