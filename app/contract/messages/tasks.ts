import type { Catalog } from '../message.ts';
import { LANDING } from './landing.ts';

export const TASKS = {
  ...LANDING,
  'git-too-old': {
    en: 'Tasks need git {needed} or later, and this is {version}. Upgrade git.',
    zh: '任务需要 git {needed} 或更高版本，当前是 {version}。请升级 git。',
  },
  'checkout-failed': {
    en: 'The files could not be checked out. {cause}',
    zh: '无法检出文件。{cause}',
  },
  'submodule-behind': {
    en: 'The submodule {folder} lacks commit {commit}. Run `git submodule update` in your checkout.',
    zh: '子模块 {folder} 缺少提交 {commit}。请在你的工作区中运行 `git submodule update`。',
  },
} as const satisfies Catalog;
