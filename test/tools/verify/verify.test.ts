import { createHmac } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { signedMessage } from '../../../src/tools/verify/checks/override-row.ts';
import {
  parseCoverage,
  verify,
  type Artifacts,
  type VerifyOptions,
} from '../../../src/tools/verify/index.ts';

const contract = {
  task_id: 'T-1',
  allowed_files: ['src/*', 'test/*'],
  forbidden_files: ['src/secrets/*', 'scripts/release.sh'],
  acceptance_criteria: ['npm test'],
};
const done: Artifacts = {
  taskId: 'T-1',
  contract,
  records: [{ command: 'npm test', exit_code: 0 }],
  coverage: { current: 0.9, previous: 0.9 },
  repository: { commits: ['abc1234'], touched: ['src/deep/a.ts'] },
};
const check = (changes: Partial<Artifacts>, options?: VerifyOptions) =>
  verify({ ...done, ...changes }, options);
const found = (changes: Partial<Artifacts>, options?: VerifyOptions) =>
  check(changes, options).findings.map(({ severity, code }) => `${severity} ${code}`);
const touching = (...touched: string[]) => ({ repository: { commits: ['abc1234'], touched } });

test('finished work passes with no findings', () => {
  expect(check({})).toEqual({
    task_id: 'T-1',
    passed: true,
    strict: false,
    head_commit: 'abc1234',
    coverage: { current: 0.9, previous: 0.9 },
    findings: [],
  });
});

test('a warning passes, and blocks when strict', () => {
  expect(check({ coverage: undefined }).passed).toBe(true);
  expect(check({ coverage: undefined }, { strict: true })).toMatchObject({
    passed: false,
    findings: [{ code: 'coverage.missing', severity: 'block' }],
  });
});

describe('the contract', () => {
  test.each([
    ['is missing', undefined],
    ['is null', null],
    ['could not be read', new Error('Unreadable.')],
    ['is for another task', { ...contract, task_id: 'T-2' }],
    ['has no acceptance command', { ...contract, acceptance_criteria: [] }],
    ['has a blank command', { ...contract, acceptance_criteria: [' '] }],
    ['misspells a key', { ...contract, forbidden_files: undefined, forbiden_files: ['a'] }],
    ['has a string for a list', { ...contract, allowed_files: 'src/*' }],
  ])('never passes when it %s', (_, written) => {
    expect(found({ contract: written })).toEqual(['block contract.invalid']);
  });

  test.each(['*.{pem,key}', '!secrets/*'])('is told that %s is read as fnmatch reads it', (glob) => {
    expect(found({ contract: { ...contract, forbidden_files: [glob] } })).toEqual([
      'warn contract.literal_glob',
    ]);
  });

  test('may change its notes and grow stricter', () => {
    const originalContract = {
      ...contract,
      goal: 'Earlier words',
      forbidden_files: [],
      allowed_files: ['docs/*', 'src/*', 'test/*'],
    };
    expect(found({ originalContract }, { crossCheck: true })).toEqual([]);
  });

  test.each<[object, string]>([
    [{ allowed_files: ['src/*'] }, 'allows test/*'],
    [{ forbidden_files: ['ci/*'] }, 'no longer forbids ci/*'],
    [{ acceptance_criteria: ['npm test', 'npm run lint'] }, 'no longer requires “npm run lint”'],
    [{ off_scope: 'block' }, 'lets off-scope writes pass'],
  ])('that once said %j is reported as looser, and blocks a cross-check', (terms, change) => {
    const originalContract = { ...contract, ...terms };
    expect(check({ originalContract }).findings).toMatchObject([
      { code: 'contract.changed', severity: 'warn', detail: expect.stringContaining(change) },
    ]);
    expect(found({ originalContract }, { crossCheck: true })).toEqual(['block contract.changed']);
  });
});

describe('acceptance', () => {
  const run = (exit_code: unknown, rest = {}) => ({ command: 'npm test', exit_code, ...rest });

  test.each<[string, unknown[], string[]]>([
    ['no record', [], ['acceptance.missing']],
    ['a failure, then a pass', [run(1), run(0)], []],
    ['a pass, then a failure', [run(0), run(1)], ['acceptance.failed']],
    [
      'a later failure merged in above',
      [run(1, { started_at: '2026-01-02T00:00:00Z' }), run(0, { started_at: 1.7e9 })],
      ['acceptance.failed'],
    ],
    ['no exit code', [run(null)], ['acceptance.failed', 'feedback.null_exit']],
    ['another command with no exit code', [run(0), { command: 'ls' }], ['feedback.null_exit']],
    ['another command that failed', [run(0), { command: 'ls', exit_code: 2 }], []],
    ['an exit code as text', [run('0')], ['acceptance.missing', 'input.invalid']],
    ['a torn line after a pass', [run(0), new Error('Line 2 is not valid JSON.')], ['input.invalid']],
    ["another task's pass", [run(0, { task_id: 'T-2' })], ['acceptance.missing']],
    ['a pass in another folder', [run(0, { folder: 'docs' })], ['acceptance.missing']],
    ["another tool's folder, tree and task", [run(0, { folder: '/home/ci', tree: 'f00d', task_id: {} })], []],
    ['empty extra fields', [run(0, { folder: null, tree: null, task_id: null })], []],
  ])('with %s', (_, records, codes) => {
    const trees = { whole: 'a', withoutReports: 'a', withoutStrays: 'a', committed: 'a' };
    expect(found({ records, repository: { commits: [], touched: [], trees } })).toEqual(
      codes.map((code) => `block ${code}`),
    );
  });

  test.each<[unknown, unknown, boolean]>([
    ['pytest -k "a b"', ['pytest', '-k', 'a b'], true],
    [['pytest', '-k', 'a b'], "pytest  -k 'a b' ", true],
    ['make && make test', ['/bin/bash', '-c', 'make && make test'], true],
    ['pytest test_*.py::test_a[1]', ['pytest', 'test_*.py::test_a[1]'], true],
    ["python -c print('ok')", ['python', '-c', "print('ok')"], true],
    ['cat  cafe\u0301', ['cat', 'cafe\u0301'], true],
    ['make test > log', ['make', 'test', '>', 'log'], false],
    ['pytest -k "a b"', ['pytest', '-k', 'a', 'b'], false],
    ['make && make test', ['make', '&&', 'make', 'test'], false],
    ['pytest $DIR', ['pytest', '$DIR'], false],
    ['npm test', 'npm test || true', false],
    ['npm test', 'echo npm test', false],
    ['npm test', 'npm test -- one.test.js', false],
    ['npm test', 'npm\ntest', false],
  ])('%j is met by a run of %j: %s', (wanted, command, met) => {
    const changes = {
      contract: { ...contract, acceptance_criteria: [wanted] },
      records: [{ command, exit_code: 0 }],
    };
    expect(check(changes).passed).toBe(met);
  });
});

describe('scope', () => {
  test.each([
    ['src/secrets/key.ts', 'block scope.forbidden'],
    ['./scripts//release.sh', 'block scope.forbidden'],
    ['src/../scripts/release.sh', 'block scope.forbidden'],
    ['src/secrets', 'block scope.forbidden'],
    ['src/../README.md', 'warn scope.off_scope'],
    ['srcs/a.ts', 'warn scope.off_scope'],
  ])('a write to %s is a %s', (path, finding) => {
    expect(found(touching(path))).toEqual([finding]);
  });

  test.each([
    ['**/.env', '.env'],
    ['migrations', 'migrations/1.sql'],
    ['./migrations/', 'migrations/1.sql'],
    ['/migrations/*', 'migrations/1.sql'],
    ['db\\*.sql', 'db/1.sql'],
    ['app/[id]/*', 'app/[id]/page.tsx'],
    ['caf\u00e9/*', 'cafe\u0301/menu'],
  ])('a ban on %s covers %s', (glob, path) => {
    const changes = {
      contract: { ...contract, allowed_files: ['*'], forbidden_files: [glob] },
      ...touching(path),
    };
    expect(found(changes)).toEqual(['block scope.forbidden']);
  });

  test('a star does not allow what lies outside the project, and a contract can make that a block', () => {
    const changes = {
      contract: { ...contract, allowed_files: ['*'], off_scope: 'block' },
      ...touching('../a', '/etc/b', 'c'),
    };
    expect(check(changes).findings).toMatchObject([{ severity: 'block', files: ['../a', '/etc/b'] }]);
  });

  test('a scope report says what was written, and git adds to it in a cross-check', () => {
    const scopeReport = {
      in_scope_writes: ['src\\secrets\\a'],
      off_scope_writes: ['b'],
      forbidden_writes: ['c'],
    };
    const changes = { scopeReport, ...touching('scripts/release.sh', 'd') };
    expect(check(changes).findings).toMatchObject([
      { code: 'scope.forbidden', files: ['c', 'src/secrets/a'] },
      { code: 'scope.off_scope', files: ['b'] },
      { code: 'scope.unreported', severity: 'warn', files: ['scripts/release.sh'] },
    ]);
    expect(check(changes, { crossCheck: true }).findings.map(({ files }) => files)).toEqual([
      ['c', 'scripts/release.sh', 'src/secrets/a'],
      ['b', 'd'],
    ]);
  });

  test('a scope report may leave out empty lists, but not all of them', () => {
    expect(found({ scopeReport: { in_scope_writes: ['src/a'], forbidden_writes: null } })).toEqual([]);
    expect(found({ scopeReport: {} })).toEqual(['block input.invalid']);
  });

  test('not knowing what was written warns, and blocks a cross-check', () => {
    expect(found({ repository: undefined })).toEqual(['warn scope.unknown']);
    expect(found({ repository: undefined }, { crossCheck: true })).toEqual(['block scope.unknown']);
  });
});

test.each<[object, string[]]>([
  [{ passed: true }, []],
  [{ passed: false }, ['block rule.failed']],
  [{ passed: false, severity: 'warn' }, ['warn rule.failed']],
  [{ passed: false, severity: 'error' }, ['block rule.failed']],
  [{ passed: true, severity: 'error' }, []],
  [{ passed: 'false' }, ['block input.invalid']],
  [{}, ['block input.invalid']],
])('a rule with %j gives %j', (rule, findings) => {
  expect(found({ rules: [{ slug: 'no-todo', category: 'done', ...rule }] })).toEqual(findings);
});

describe('coverage', () => {
  test.each<[unknown, unknown, string[]]>([
    [0.8, undefined, []],
    [0.7999, null, ['block coverage.below_floor']],
    [0.8, 0.81, ['warn coverage.minor_regression']],
    [0.8, 0.8101, ['block coverage.regression']],
    [NaN, 0.9, ['block input.invalid']],
    [0.9, NaN, ['block input.invalid']],
    [85, 85, ['block input.invalid']],
    ['0.9', 0.9, ['block input.invalid']],
  ])('of %s after %s gives %j', (current, previous, findings) => {
    expect(found({ coverage: { current, previous } })).toEqual(findings);
  });

  test('a floor that is no fraction is refused', () => {
    expect(() => check({}, { floor: NaN })).toThrow('fraction');
  });

  test.each([
    ['lcov', 'TN:\r\nSF:a.js\r\nDA:1,3\r\nDA:2,0\r\nLF:2\r\nLH:1\r\nend_of_record\r\n', 0.5],
    ['lcov with totals only', 'SF:a.js\nLF:4\nLH:3\nend_of_record', 0.75],
    ['two lcov runs joined', 'SF:a\nDA:1,1\nDA:2,0\nend_of_record\nSF:a\nDA:1,0\nDA:2,1\nend_of_record\n', 1],
    ['an Istanbul summary', '{"total":{"lines":{"total":8,"covered":7,"pct":87.5}}}', 0.875],
  ])('is read from %s', (_, text, current) => {
    expect(parseCoverage(text)).toEqual({ current });
  });

  test.each([
    'SF:a\nDA:1,1\nend_of_record\nSF:b\nDA:1,',
    '{"total":{"lines":{"total":0,"covered":0,"pct":"Unknown"}}}',
    '{"current": NaN}',
    '<coverage line-rate="1"/>',
    'null',
    '',
  ])('of %j blocks', (text) => {
    expect(found({ coverage: parseCoverage(text) })).toEqual(['block input.invalid']);
  });
});

describe('an HMAC override', () => {
  const common = {
    task_id: 'T-1',
    finding_code: 'scope.forbidden',
    user_id: 'alice',
    head_commit: 'abc1234',
  };
  const row = { ...common, reason: 'ok', ts: 1700000000, signature: '00f0299f97b82d6a77e7e0a1000f140f' };
  const accented = {
    ...common,
    reason: 'café ok',
    ts: 1700000000.5,
    signature: '1edde4e81b890866f16e897471b6d0a0',
  };
  const forbidden = touching('scripts/release.sh');
  const optedIn = { hmacSecret: 'test-secret' };
  const signed = (changes: object, secret = 'test-secret') => {
    const fields = { ...row, ...changes };
    return {
      ...fields,
      signature: createHmac('sha256', secret).update(signedMessage(fields)).digest('hex').slice(0, 32),
    };
  };

  test.each([row, accented])(
    'that Python signed for “$reason” lifts its finding, which stays in the report',
    (override) => {
      expect(check({ ...forbidden, overrides: [override] }, optedIn)).toMatchObject({
        passed: true,
        findings: [{ code: 'scope.forbidden', override: { user_id: 'alice', reason: override.reason } }],
      });
    },
  );

  test.each<[string, unknown, VerifyOptions, string]>([
    ['without opting in', row, {}, 'warn override.invalid'],
    ['under an empty secret', signed({}, ''), { hmacSecret: '' }, 'warn override.invalid'],
    ['under another secret', row, { hmacSecret: 'other' }, 'warn override.invalid'],
    ['with an altered reason', { ...row, reason: 'fine' }, optedIn, 'warn override.invalid'],
    ['with an altered user', { ...row, user_id: 'bob' }, optedIn, 'warn override.invalid'],
    ['with no signature', { ...row, signature: '' }, optedIn, 'warn override.invalid'],
    ['with a blank reason', signed({ reason: ' \u200b' }), optedIn, 'warn override.invalid'],
    ['for no commit at all', signed({ head_commit: '' }), optedIn, 'warn override.invalid'],
    ['for another commit', signed({ head_commit: 'def5678' }), optedIn, 'info override.stale'],
    ['that is not a row', null, optedIn, 'warn override.invalid'],
  ])('%s lifts nothing and is reported', (_, override, options, finding) => {
    const changes = { ...forbidden, overrides: [override] };
    expect(check(changes, options).passed).toBe(false);
    expect(found(changes, options)).toEqual(['block scope.forbidden', finding]);
  });

  test('says that it needs a commit where there is none', () => {
    const { findings } = check({ repository: { commits: [], touched: [] }, overrides: [row] }, optedIn);
    expect(findings[0]?.detail).toContain('there is none here');
  });

  test('lifts only its own code, for its own task', () => {
    expect(check({ ...forbidden, records: [], overrides: [row] }, optedIn).passed).toBe(false);
    expect(check({ ...forbidden, overrides: [signed({ task_id: 'T-2' })] }, optedIn).passed).toBe(false);
  });

  test('cannot lift input that could not be judged', () => {
    const overrides = [signed({ finding_code: 'input.invalid' })];
    expect(check({ coverage: { current: NaN }, overrides }, optedIn).passed).toBe(false);
  });

  test('that went stale does not fail a strict run once it is signed again', () => {
    const overrides = [signed({ head_commit: 'def5678' }), row];
    expect(check({ ...forbidden, overrides }, { ...optedIn, strict: true }).passed).toBe(true);
  });
});
