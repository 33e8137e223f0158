import type { Catalog } from '../message.ts';

export const HOST = {
  'call-malformed': {
    en: 'The call is not one line of JSON with "apiVersion", "method" and "params".',
    zh: '调用必须是一行 JSON，并包含 "apiVersion"、"method" 和 "params"。',
  },
  'call-too-large': {
    en: 'The call is over 8 MiB. Send less, or put the bulk in a file.',
    zh: '调用超过了 8 MiB。请减少内容，或把大段内容放进文件。',
  },
  'host-older': {
    en: 'The running host (version {version}) is older than this command.',
    zh: '正在运行的宿主（版本 {version}）比这条命令旧。',
    cli: 'Run `zcode-executor quit` once its work has ended, and update the app if it is installed.',
  },
  'host-newer': {
    en: 'The running host (version {version}) is newer than this command.',
    zh: '正在运行的宿主（版本 {version}）比这条命令新。',
    cli: 'Update the command, or run `zcode-executor setup` from the app to use the one that it brings.',
  },
} as const satisfies Catalog;
