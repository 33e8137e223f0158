/** ZCode removes a tool only by its exact name, and accepts any other without a word. */
const TOOLS = [
  'AskUserQuestion',
  'Bash',
  'Edit',
  'Glob',
  'Grep',
  'js',
  'Read',
  'Skill',
  'TaskOutput',
  'TaskStop',
  'TodoRead',
  'TodoWrite',
  'WebFetch',
  'WebSearch',
  'Write',
];

/** The tools that the values of `--deny` name, in ZCode's spelling. */
export function parseDeniedTools(values: string[]): { tools: string[]; warnings: string[] } {
  const warnings: string[] = [];
  const tools = [...values.join(' ').matchAll(/([^\s,(]+)(\([^)]*\))?/g)].map(
    ([entry, name = '', pattern]) => {
      const tool = TOOLS.find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
      if (pattern) warnings.push(`ZCode can only take away whole tools, so ${entry} removes all of ${tool}.`);
      return tool;
    },
  );
  return { tools, warnings };
}
