/** What the agent has. A tool that a later ZCode or a plugin adds is off until `extraTools` names it. */
export const CODING_TOOLS: readonly string[] = [
  'Bash',
  'Read',
  'Edit',
  'Write',
  'Glob',
  'Grep',
  'TodoRead',
  'TodoWrite',
  'AskUserQuestion',
  'TaskOutput',
  'TaskStop',
  'WebFetch',
  'WebSearch',
];

const OTHER_TOOLS = ['Agent', 'js', 'Skill', 'ToolSearch'];

/** ZCode knows a tool only by its exact name, and accepts any other without a word. */
export function spelledAsInZcode(name: string): string {
  return (
    [...CODING_TOOLS, ...OTHER_TOOLS].find((known) => known.toLowerCase() === name.toLowerCase()) ?? name
  );
}
