import { styleText } from 'node:util';

export function narrate(heading: string, report: string): void {
  console.log(
    `\n${process.stdout.isTTY ? styleText('bold', heading) : heading}\n${report.replace(/^/gm, '   ')}`,
  );
}
