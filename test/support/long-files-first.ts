import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The chaos run starts many processes, as the short journeys do, so it goes before them and not beside them. */
const LONGEST_LAST = [/\/journeys\/.*\.e2e\./, /\/chaos\/.*\.e2e\./];
const lengthOf = ({ moduleId }: TestSpecification) => LONGEST_LAST.findIndex((path) => path.test(moduleId));

/**
 * With no earlier run to go by, vitest orders by size, and would end on a short file that runs for a minute alone.
 * Projects stay together, in the order e2e, int, unit, because a worker is reused only within one.
 */
export class LongFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return (await super.sort(files)).toSorted((a, b) => lengthOf(b) - lengthOf(a));
  }
}
