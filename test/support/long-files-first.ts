import { BaseSequencer, type TestSpecification } from 'vitest/node';

const isLong = ({ moduleId }: TestSpecification) => /\/test\/(chaos|journeys)\//.test(moduleId);

/** With no earlier run to go by, vitest orders by size, and would end on a short file that runs for a minute alone. */
export class LongFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return (await super.sort(files)).toSorted((a, b) => Number(isLong(b)) - Number(isLong(a)));
  }
}
