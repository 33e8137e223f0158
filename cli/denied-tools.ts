import { spelledAsInZcode } from '../app/contract/tools.ts';

/** The tools that the values of `--deny` name, in ZCode's spelling. */
export function parseDeniedTools(values: string[]): { tools: string[]; warnings: string[] } {
  const warnings: string[] = [];
  const tools = [...values.join(' ').matchAll(/([^\s,(]+)(\([^)]*\))?/g)].map(
    ([entry, name = '', pattern]) => {
      const tool = spelledAsInZcode(name);
      if (pattern) warnings.push(`ZCode can only take away whole tools, so ${entry} removes all of ${tool}.`);
      return tool;
    },
  );
  return { tools, warnings };
}
