import { Annotation, Command, interrupt, START, StateGraph } from '@langchain/langgraph';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { KILOBYTE, storeArgument, timed } from '../measure.ts';
import { runCycles } from './run.ts';

const checkpointer = PostgresSaver.fromConnString(storeArgument());
await checkpointer.setup();
const graph = new StateGraph(Annotation.Root({ draft: Annotation<string>, approved: Annotation<boolean> }))
  .addNode('review', ({ draft }) => ({ approved: interrupt(draft) === 'yes' }))
  .addEdge(START, 'review')
  .compile({ checkpointer });

await runCycles(async (thread, rest) => {
  // "exit" is its fastest mode that still stores the interrupt and the answer before returning.
  const config = { configurable: { thread_id: thread }, durability: 'exit' as const };
  await graph.invoke({ draft: KILOBYTE }, config);
  await rest();
  return timed(async () => {
    if (!(await graph.invoke(new Command({ resume: 'yes' }), config)).approved)
      throw new Error('The graph was not approved.');
  });
});
