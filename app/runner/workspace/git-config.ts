import { type Git, recordsOf } from './run-git.ts';

/** The value in force for each key. Sections and names are in lower case. */
export type GitConfig = Map<string, string>;

export async function readConfig(git: Git): Promise<GitConfig> {
  const records = recordsOf(await git.text(['config', '--list', '--show-scope', '-z']));
  const config: GitConfig = new Map();
  for (let at = 0; at < records.length; at += 2) {
    const [key = '', ...lines] = (records[at + 1] ?? '').split('\n');
    // That one is our own hardening.
    if (records[at] === 'command' && key === 'core.hookspath') continue;
    config.set(key, lines.length > 0 ? lines.join('\n') : 'true');
  }
  return config;
}

export function isOn(config: GitConfig, key: string): boolean {
  return /^(true|yes|on|1)$/i.test(config.get(key) ?? '');
}

/** One setting, as a config file holds it. */
export function configEntry([key, value]: [string, string]): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const [, section, subsection, name] = /^([^.]+)\.(?:(.+)\.)?([^.]+)$/s.exec(key) ?? [];
  return `[${section}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n${name} = ${quoted(value)}\n`;
}
