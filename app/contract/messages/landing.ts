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
  },
  'work-in-the-way': {
    en: 'Uncommitted changes in {checkout} are in the way: {files}. Commit or stash them, and land again.',
    zh: '{checkout} 中未提交的改动挡住了合入：{files}。请先提交或贮藏这些改动，再重新合入。',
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
} as const satisfies Catalog;
