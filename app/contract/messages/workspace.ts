import type { Catalog } from '../message.ts';

export const WORKSPACE = {
  'git-missing': {
    en: 'git was not found on PATH. Install it, or add its folder to PATH.',
    zh: '在 PATH 中找不到 git。请安装 git，或把它所在的文件夹加入 PATH。',
  },
  'git-failed': { en: 'git failed in {folder}: {cause}', zh: 'git 在 {folder} 中运行失败：{cause}' },
  'git-killed': { en: 'it was killed, or took over ten minutes.', zh: '进程被终止，或运行超过了十分钟。' },
  'repository-gone': {
    en: 'The git repository {folder} no longer exists. If you moved it, move it back.',
    zh: 'git 仓库 {folder} 已不存在。如果你移动过它，请移回原处。',
  },
  'not-a-checkout': {
    en: '{folder} is no longer a git checkout. Run `git worktree repair` in its repository.',
    zh: '{folder} 已不再是 git 工作区。请在它所属的仓库中运行 `git worktree repair`。',
  },
  'folder-gone': { en: 'The folder {folder} no longer exists.', zh: '文件夹 {folder} 已不存在。' },
} as const satisfies Catalog;
