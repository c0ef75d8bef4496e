import { BaseSequencer, type TestSpecification } from 'vitest/node';

const isLong = ({ moduleId }: TestSpecification) => /\/(chaos|journeys)\/.*\.e2e\./.test(moduleId);

/**
 * With no earlier run to go by, vitest orders by size, and would end on a short file that runs for a minute alone.
 * Projects stay together, in the order e2e, int, unit, because a worker is reused only within one.
 */
export class LongFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return (await super.sort(files)).toSorted((a, b) => Number(isLong(b)) - Number(isLong(a)));
  }
}
