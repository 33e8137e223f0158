import type { Catalog } from '../message.ts';

export const STORE = {
  'registry-entry-damaged': {
    en: 'The entry for {id} in {path} is damaged. Correct it or delete it.',
    zh: '{path} 中 {id} 的记录已损坏。请改正或删除这条记录。',
  },
  'session-unknown': {
    en: 'There is no session {id}.',
    zh: '没有 {id} 这个会话。',
    cli: 'Run `zcode-executor list` for the ids (x_…).',
  },
  'registry-damaged': {
    en: 'The session registry {path} is damaged, and was left as it is. Repair its JSON, or move it away to start an empty one.',
    zh: '会话登记表 {path} 已损坏，未作任何改动。请修复其中的 JSON，或把它移走，从空表重新开始。',
  },
  'config-problems': { en: '{first}; {second}', zh: '{first}；{second}' },
  'config-broken': {
    en: '{path}: {problem}. Correct the file, or delete it to use the defaults.',
    zh: '{path}：{problem}。请改正该文件，或删除它以使用默认设置。',
  },
  'config-bad-value': { en: '{key}: {expected}', zh: '{key} 的值不正确（{expected}）' },
  'config-whole-file': { en: 'the file', zh: '整个文件' },
  'config-unknown-key': { en: 'unknown key {keys}', zh: '未知的配置项 {keys}' },
  'config-not-utf8': {
    en: 'it is not UTF-8 text (UTF-16, GBK or Latin-1?); save it as UTF-8',
    zh: '它不是 UTF-8 文本（可能是 UTF-16、GBK 或 Latin-1），请另存为 UTF-8',
  },
  'config-not-json': {
    en: 'it is not valid JSON (look for a comment, a stray comma or a curly quote)',
    zh: '它不是有效的 JSON（请检查注释、多余的逗号或中文引号）',
  },
  'config-not-json-at': {
    en: 'it is not valid JSON at line {line} (look for a comment, a stray comma or a curly quote)',
    zh: '第 {line} 行不是有效的 JSON（请检查注释、多余的逗号或中文引号）',
  },
  'config-shared': {
    en: "{path} holds a Jev key, so it must be a regular file (not a link) that only you can read. Run: chmod 600 '{path}'",
    zh: "{path} 含有 Jev 密钥，因此必须是只有你本人可读的普通文件（不能是链接）。请运行：chmod 600 '{path}'",
  },
  'config-unreadable': { en: 'it cannot be read ({errno})', zh: '无法读取（{errno}）' },
} as const satisfies Catalog;
