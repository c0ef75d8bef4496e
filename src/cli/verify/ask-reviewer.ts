import { readJudgeSettings } from '../../app/judge-settings.ts';
import { requireAbsolutePlugins } from '../../app/load-plugins.ts';
import type { Report } from '../../tools/verify/checks/report.ts';
import type { Project } from '../../tools/verify/task/project.ts';
import type { Diff } from '../../tools/verify/task/read-task.ts';
import {
  openTaskReview,
  saveAnswer,
  type Answer,
  type ReviewFlags,
} from '../../tools/verify/task/send-to-reviewer.ts';
import { EXIT } from '../output.ts';
import { reportPending, waitWithProgress } from '../review/wait-with-progress.ts';
import { withGate } from '../with-gate.ts';

export async function askReviewer(
  project: Project,
  report: Report,
  diff: Diff | undefined,
  flags: ReviewFlags,
): Promise<Answer | undefined> {
  // A plugin is code that runs in this process, so the task's own .env may not name one.
  process.env['HUMAN_GATE_PLUGINS'] = project.env['HUMAN_GATE_PLUGINS'] ?? '';
  requireAbsolutePlugins(process.env);
  return withGate(async (gate) => {
    const judge = flags.judge ? readJudgeSettings() : undefined;
    const review = await openTaskReview(gate, report, diff, flags, judge);
    const result = await waitWithProgress(gate, review);
    if (!result) {
      await reportPending(review, { output: 'text' });
      return undefined;
    }
    const answer = saveAnswer(project, report, result);
    process.exitCode = result.approved ? EXIT.passed : EXIT.refused;
    return answer;
  });
}
