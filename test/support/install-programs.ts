import { spawnSync } from 'node:child_process';
import { findCommand, findProgram, PROGRAMS, type Program } from './programs.ts';

const INSTALL = {
  'apt-get': [
    ['update', '-qq'],
    ['install', '-y', '-qq', '--no-install-recommends'],
  ],
  dnf: [['install', '-y']],
  apk: [['add']],
  brew: [['install']],
};

const missing = () => (Object.keys(PROGRAMS) as Program[]).filter((program) => !findProgram(program));

function install(programs: Program[]) {
  const installer = (Object.keys(INSTALL) as (keyof typeof INSTALL)[]).find(findCommand);
  if (!installer) return;
  const packages = programs.map((program) => PROGRAMS[program].packages[installer]);
  const asRoot =
    installer === 'brew' || process.getuid?.() === 0 ? [] : ['sudo', ...(process.stdin.isTTY ? [] : ['-n'])];
  console.error(`The tests need ${programs.join(', ')}. Installing ${packages.join(' ')} with ${installer}.`);

  const steps = INSTALL[installer];
  for (const step of steps) {
    const words = [...asRoot, installer, ...step, ...(step === steps.at(-1) ? packages : [])];
    spawnSync(words[0]!, words.slice(1), {
      stdio: ['inherit', 'ignore', 'inherit'],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  }
}

if (missing().length > 0) install(missing());

if (missing().length > 0) {
  const rule = '!'.repeat(78);
  console.error(
    `\n${rule}\nCould not install: ${missing().join(', ')}.\nEvery test that needs them is LEFT OUT.\n${rule}\n`,
  );
  if (process.env.CI) process.exit(1);
}
