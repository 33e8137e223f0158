import { CLAUDE_CODE, ensureClaudeCode } from '../../scripts/lib/claude-code.mjs';
import { countToolCalls, skillCharacters } from '../skill/counts.ts';
import { countRow, type Group, skipped } from './measure.ts';

/** The real Claude Code, with a scripted model that does just what the skill says. */
export const claude: Group = async function* () {
  const executable = ensureClaudeCode();
  if (!skipped("Claude's tool calls", executable ? null : `${CLAUDE_CODE} could not be installed`)) {
    const { oneTask, threeTasks } = await countToolCalls(executable);
    yield countRow(
      "Claude's tool calls, from task text to landed, with two rounds of rework",
      oneTask,
      'calls',
      3,
    );
    yield countRow("Claude's tool calls for three parallel tasks", threeTasks, 'calls', 9);
  }
  yield countRow('Skill text that Claude reads for one task', skillCharacters(), 'characters', 4500);
};
