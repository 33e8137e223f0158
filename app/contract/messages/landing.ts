import type { Catalog } from '../message.ts';

export const LANDING = {
  'signing-failed': {
    en: 'Git could not make the signed commit, so nothing landed. Unlock your signing key, and land again. {cause}',
    zh: 'git 无法生成签名提交，因此没有合入任何内容。请解锁签名密钥后重新合入。{cause}',
  },
  'commit-failed': {
    en: 'Git could not make the commit, so nothing landed. {cause}',
    zh: 'git 无法生成提交，因此没有合入任何内容。{cause}',
  },
  'base-in-use': {
    en: '{checkout} is in the middle of a `git {operation}` on {branch}. Finish or abort it, and land again.',
    zh: '{checkout} 正在 {branch} 上执行 `git {operation}`。请先完成或中止它，再重新合入。',
    cli: 'If you act for the user, ask them first.',
  },
  'work-in-the-way': {
    en: 'Uncommitted changes in {checkout} are in the way: {files}. Commit or stash them, and land again.',
    zh: '{checkout} 中未提交的改动挡住了合入：{files}。请先提交或贮藏这些改动，再重新合入。',
    cli: 'If you act for the user, ask them first.',
  },
  'base-not-moved': {
    en: 'Git would not move {branch}, so nothing landed. {cause}',
    zh: 'git 拒绝移动 {branch}，因此没有合入任何内容。{cause}',
  },
  'bad-branch-name': {
    en: '"{branch}" is not a name that git takes for a branch.',
    zh: '“{branch}”不是有效的 git 分支名。',
  },
  'branch-exists': {
    en: 'The branch {branch} already exists. Choose another name.',
    zh: '分支 {branch} 已存在。请换一个名字。',
  },
  'base-gone': {
    en: 'The branch {base} no longer exists. If you renamed or deleted it, make a branch of that name again.',
    zh: '分支 {base} 已不存在。如果你重命名或删除了它，请重新创建同名分支。',
  },
  'base-keeps-moving': {
    en: '{base} moved each time that the merge had been checked, so nothing landed. Land again when it is quiet.',
    zh: '每次检查完合并结果，{base} 都又有了新提交，因此没有合入。请等它不再变动时重新合入。',
  },
  'not-verified': {
    en: 'Task {id} has not passed, so it cannot land. Rework it, or verify it again.',
    zh: '任务 {id} 尚未通过，无法合入。请返工，或重新验收。',
    cli: '`zcode-executor follow {id}` shows why.',
  },
  'changed-since-verdict': {
    en: 'The verdict is out of date, since files of the task have changed: {files}. Verify it again.',
    zh: '验收结果已过期，任务的文件发生了变化：{files}。请重新验收。',
    cli: 'Run `zcode-executor verify {id}`.',
  },
  'merge-conflicts': {
    en: '{base} has moved, and the work conflicts with it in {files}.',
    zh: '{base} 已有新提交，成果与它在以下文件中冲突：{files}。',
  },
  'merge-fails': {
    en: '{base} has moved. The work merges with it, but the merged files do not pass.',
    zh: '{base} 已有新提交。成果可以与它合并，但合并结果未通过检查。',
  },
  'hooks-not-set-up': {
    en: 'Set-up failed in the checkout that the commit hooks were to run in.',
    zh: '在用于运行提交钩子的检出中，准备命令失败了。',
  },
  'pre-commit-refused': {
    en: 'The pre-commit hook refused the commit.',
    zh: 'pre-commit 钩子拒绝了这次提交。',
  },
  'pre-commit-rewrites': {
    en: 'The pre-commit hook changed files, and only what was checked can land. The work must have these changes already.',
    zh: 'pre-commit 钩子改动了文件，而只有经过检查的内容才能合入。成果本身必须已包含这些改动。',
  },
  'commit-msg-refused': {
    en: 'The commit-msg hook refused the message.',
    zh: 'commit-msg 钩子拒绝了这条提交说明。',
  },
  'commit-message-blank': {
    en: 'The commit message is blank, or is not text.',
    zh: '提交说明为空，或不是文本。',
  },
  'landing-cancelled': {
    en: 'The landing was stopped, and nothing landed.',
    zh: '合入已被停止，没有合入任何内容。',
  },
} as const satisfies Catalog;
